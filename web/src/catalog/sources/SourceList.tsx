import { Button, Group } from "@mantine/core";
import { IconPlus, IconServer } from "@tabler/icons-react";
import type { ReactNode } from "react";
import type { Source } from "../../api/catalog";
import { api } from "../../api/client";
import { usePlaces } from "../../browse/PlacePicker";
import { Aside, Titled } from "../../lists/cells";
import { ExportFindings } from "../../lists/ExportFindings";
import { ListTable } from "../../lists/ListTable";
import { Section } from "../../lists/Section";
import { useDialog } from "../../lists/useDialog";
import { usePages } from "../../lists/usePages";
import { formatCount } from "../../ui/format";
import { Empty, Loaded } from "../../ui/states";
import { Time } from "../../ui/Time";
import { Entry } from "../cells";
import { holdsFiles, protocolLabel } from "./protocols";
import { isScanning, ScanBadge } from "./Scans";
import { SourceDialog } from "./SourceDialog";

const COLUMNS: Record<string, (source: Source) => ReactNode> = {
  Source: (source) => (
    <Entry to={source} kind={holdsFiles(source) ? "source" : "database"}>
      {source.alias || source.description}
    </Entry>
  ),
  Store: (source) => <Titled title={protocolLabel(source)}>{source.location}</Titled>,
  Resources: ({ resources }) => formatCount(resources),
  "File sets": ({ file_sets }) => formatCount(file_sets),
  "Last scan": (source) => <ScanBadge source={source} />,
  "Last seen": ({ seen_at }) => (seen_at ? <Time at={seen_at} /> : <Aside>Never</Aside>),
};

export function SourceList(): ReactNode {
  const { dialog, show, close } = useDialog();
  const mayAdd = usePlaces().length > 0;
  const { query, more } = usePages(
    ["sources"],
    (paging) => api.GET("/sources", { params: { query: paging } }),
    (page) => page.sources.some(isScanning),
  );
  const sources = query.data?.flatMap((page) => page.sources) ?? [];
  return (
    <Section
      title="Sources"
      description="A scan finds what each holds. Browsing then needs only the catalog."
      action={
        <Group gap="xs">
          <ExportFindings listing="sources.list" found={sources} />
          {mayAdd && (
            <Button
              leftSection={<IconPlus size={16} />}
              onClick={() => show(<SourceDialog onClose={close} />)}
            >
              Add source
            </Button>
          )}
        </Group>
      }
    >
      <Loaded query={query}>
        {() =>
          sources.length === 0 ? (
            <Empty icon={IconServer} title="No sources">
              A source is a folder, a bucket or a database. If only a part of one is shared with
              you, it is under Virtual folders.
            </Empty>
          ) : (
            <ListTable
              label="Sources"
              items={sources}
              more={more}
              keyOf={({ id }) => id}
              numbers={["Resources", "File sets"]}
              columns={COLUMNS}
            />
          )
        }
      </Loaded>
      {dialog}
    </Section>
  );
}
