import { Button, Menu } from "@mantine/core";
import { IconChevronDown, IconDeviceFloppy } from "@tabler/icons-react";
import { type ReactNode, useState } from "react";
import { Aside } from "../../lists/cells";
import { KindIcon } from "../../ui/kinds";
import { DeriveDialog } from "./DeriveDialog";
import type { Asked } from "./keeping";
import { SaveResultDialog } from "./SaveResultDialog";
import { SaveViewDialog } from "./SaveViewDialog";

const WAYS = [
  {
    kind: "delta",
    label: "Dataset",
    meaning: "A copy of the whole answer, as it is now",
    Dialog: SaveResultDialog,
  },
  {
    kind: "view",
    label: "View",
    meaning: "The query, run with each asker's own rights",
    Dialog: SaveViewDialog,
  },
  {
    kind: "derived",
    label: "Derived dataset",
    meaning: "A stored answer that follows its inputs",
    Dialog: DeriveDialog,
  },
];

/** The ways to keep a query or its answer under a name. */
export function KeepMenu(asked: Asked): ReactNode {
  const [chosen, choose] = useState<(typeof WAYS)[number]>();
  // A view is always in the embedded engine's SQL.
  const ways = WAYS.filter(({ kind }) => kind !== "view" || asked.statement.engine !== "trino");
  return (
    <>
      <Menu position="bottom-end">
        <Menu.Target>
          <Button
            size="xs"
            variant="default"
            leftSection={<IconDeviceFloppy size={15} />}
            rightSection={<IconChevronDown size={14} />}
          >
            Save as
          </Button>
        </Menu.Target>
        <Menu.Dropdown>
          {ways.map((way) => (
            <Menu.Item
              key={way.kind}
              leftSection={<KindIcon kind={way.kind} />}
              onClick={() => choose(way)}
            >
              {way.label}
              <Aside>{way.meaning}</Aside>
            </Menu.Item>
          ))}
        </Menu.Dropdown>
      </Menu>
      {chosen && <chosen.Dialog {...asked} onClose={() => choose(undefined)} />}
    </>
  );
}
