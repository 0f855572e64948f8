import { Badge, Drawer, Group, Stack, Table, Text, Timeline, Title } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { api } from "../../api/client";
import type { Dataset, Schemas } from "../../api/types";
import { CellValue } from "../../rows/CellValue";
import type { Heading } from "../../rows/columnTypes";
import { cellText, exactAnswer } from "../../rows/exactAnswer";
import { sentenceCase } from "../../ui/format";
import { Loaded } from "../../ui/states";
import { Time } from "../../ui/Time";

type RowHistory = Schemas["RowsFollowAnswer"];
type RowVersion = RowHistory["versions"][number];

const VERSIONS_FOLLOWED = 100;
const COLOURS = { added: "green", changed: "yellow", removed: "red", unchanged: "gray" };

/** Each line is a column's name, and then its values. */
function Cells({ heads, lines }: { heads: string[]; lines: [string, ...unknown[]][] }): ReactNode {
  return (
    <Table layout="fixed" verticalSpacing={4} fz={13}>
      <Table.Thead>
        <Table.Tr c="dimmed" fz="xs">
          {["Column", ...heads].map((head, index) => (
            <Table.Th key={head} fw={400} w={index === 0 ? "33%" : undefined}>
              {head}
            </Table.Th>
          ))}
        </Table.Tr>
      </Table.Thead>
      <Table.Tbody>
        {lines.map(([name, ...values]) => (
          <Table.Tr key={name} style={{ verticalAlign: "top" }}>
            <Table.Th scope="row" fw={500} style={{ overflowWrap: "anywhere" }}>
              {name}
            </Table.Th>
            {values.map((value, index) => (
              <Table.Td key={index}>
                <CellValue value={value} inFull />
              </Table.Td>
            ))}
          </Table.Tr>
        ))}
      </Table.Tbody>
    </Table>
  );
}

function Change({ version }: { version: RowVersion }): ReactNode {
  const { change, author, committed_at, changes, or_earlier } = version;
  return (
    <>
      <Group gap="xs">
        <Text size="sm" fw={600}>
          Version {version.version} {or_earlier && "or earlier"}
        </Text>
        <Badge color={COLOURS[change]}>{sentenceCase(change)}</Badge>
        <Text size="xs" c="dimmed">
          <Time at={committed_at} /> by {author}
        </Text>
      </Group>
      {change === "changed" && (
        <Cells
          heads={["Before", "After"]}
          lines={changes.map(({ column, before, after }) => [column, before, after])}
        />
      )}
    </>
  );
}

function History(props: { dataset: Dataset; keyValues: string[]; asUser?: string }): ReactNode {
  const { name, version } = props.dataset;
  const query = { key: props.keyValues, limit: VERSIONS_FOLLOWED, as_user: props.asUser };
  const history = useQuery({
    queryKey: ["row history", name, query],
    queryFn: () =>
      exactAnswer<RowHistory>(
        api.GET("/datasets/{name}/row-history", {
          params: { path: { name }, query },
          parseAs: "text",
        }),
      ),
    select: ({ versions }) => versions.filter(({ change }) => change !== "unchanged"),
  });
  return (
    <Loaded query={history}>
      {(versions) => (
        <>
          <Timeline bulletSize={10} lineWidth={2}>
            {versions.map((each) => (
              <Timeline.Item key={each.version}>
                <Change version={each} />
              </Timeline.Item>
            ))}
          </Timeline>
          {(version > VERSIONS_FOLLOWED || versions.length === 0) && (
            <Text size="sm" c="dimmed">
              {versions.length === 0 ? "It did not change in" : "These are its changes in"} the
              latest {Math.min(version, VERSIONS_FOLLOWED)} versions.
            </Text>
          )}
        </>
      )}
    </Loaded>
  );
}

interface RowDrawerProps {
  dataset: Dataset;
  asUser?: string;
  columns: Heading[];
  /** With none, it is closed. */
  row: unknown[] | undefined;
  onClose: () => void;
}

/** One row: what each version did to it, and its values in full. */
export function RowDrawer({ dataset, asUser, columns, row, onClose }: RowDrawerProps): ReactNode {
  const key = dataset.structure?.key ?? [];
  const keyValues = key.map((name) =>
    cellText(row?.[columns.findIndex((column) => column.name === name)]),
  );
  const identity = key.map((name, index) => `${name} ${keyValues[index]}`).join(", ");
  return (
    <Drawer
      opened={row !== undefined}
      onClose={onClose}
      position="right"
      size={520}
      title={
        <Text span fw={600} lineClamp={2}>
          {row && identity ? `Row with ${identity}` : "Row"}
        </Text>
      }
    >
      {row && (
        <Stack gap="sm">
          <Title order={3}>History</Title>
          {key.length > 0 ? (
            <History dataset={dataset} keyValues={keyValues} asUser={asUser} />
          ) : (
            <Text size="sm" c="dimmed">
              A row is followed through the versions by its key, and this dataset has none
              {dataset.restricted ? " that you may see." : ". One can be set on the Schema tab."}
            </Text>
          )}
          <Title order={3} mt="sm">
            Values
          </Title>
          <Cells heads={["Value"]} lines={columns.map(({ name }, index) => [name, row[index]])} />
        </Stack>
      )}
    </Drawer>
  );
}
