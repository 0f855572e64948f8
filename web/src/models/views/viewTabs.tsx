import { SimpleGrid, Stack } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import type { ModelItem } from "../../browse/items";
import { About } from "../../dataset/overview/About";
import { Fact, Facts, Panel } from "../../dataset/overview/Panel";
import type { Tab } from "../../dataset/tabs";
import { SharingPanel } from "../../sharing/SharingPanel";
import { Answer } from "../../sql/Answer";
import { quoteName } from "../../sql/quote";
import { runQuery } from "../../sql/runQuery";
import { Loaded } from "../../ui/states";
import { Time } from "../../ui/Time";
import { StoredSql } from "../StoredSql";
import { Versions } from "../Versions";
import { isPinned } from "./EditViewDialog";

interface ViewTabProps {
  dataset: ModelItem;
}

function Rows({ dataset: { name } }: ViewTabProps): ReactNode {
  const sql = `FROM ${quoteName(name)}`;
  const rows = useQuery({
    queryKey: ["view rows", name],
    queryFn: ({ signal }) => runQuery({ sql, unlisted: true }, signal),
  });
  return <Loaded query={rows}>{(answer) => <Answer statement={{ sql }} answer={answer} />}</Loaded>;
}

function Definition({ dataset }: ViewTabProps): ReactNode {
  const { view, created_at, owner } = dataset;
  return (
    <Stack gap="lg">
      <Panel title="Query">
        <StoredSql sql={view?.sql ?? ""} />
      </Panel>
      <SimpleGrid type="container" cols={{ base: 1, "860px": 2 }}>
        <About dataset={dataset} />
        <Panel title="Details">
          <Facts>
            {view && isPinned(view) ? (
              <Fact label="Pinned to">
                <Versions of={view.versions} />
              </Fact>
            ) : (
              view?.sql && <Fact label="Reads">Always the latest data</Fact>
            )}
            <Fact label="Rights">Each asker needs their own role on the data that it reads.</Fact>
            <Fact label="Created">
              <Time at={created_at} /> by {owner}
            </Fact>
          </Facts>
        </Panel>
      </SimpleGrid>
    </Stack>
  );
}

function Sharing({ dataset: { name, permissions } }: ViewTabProps): ReactNode {
  return <SharingPanel place={{ dataset: name }} held={permissions} />;
}

export const VIEW_TABS: Tab<ModelItem>[] = [
  { path: "overview", label: "Rows", needs: "read", Content: Rows },
  { path: "definition", label: "Definition", needs: "read", Content: Definition },
  { path: "sharing", label: "Sharing and permissions", needs: "share", Content: Sharing },
];
