import { Button, Menu, Text } from "@mantine/core";
import { IconHistory } from "@tabler/icons-react";
import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { answer, api } from "../api/client";
import { formatCount } from "../ui/format";
import { Loaded } from "../ui/states";
import { Time } from "../ui/Time";

const QUERIES_SHOWN = 50;

interface QueryHistoryProps {
  /** With none, the queries that were not asked in a dataset's scratchpad. */
  dataset?: string;
  onChoose: (sql: string) => void;
}

function PastQueries({ dataset, onChoose }: QueryHistoryProps): ReactNode {
  const past = useQuery({
    queryKey: ["queries", dataset],
    gcTime: 0,
    queryFn: () =>
      answer(api.GET("/queries", { params: { query: { dataset, limit: QUERIES_SHOWN } } })),
    select: ({ queries }) =>
      queries
        .filter((query) => query.dataset === dataset)
        .filter(({ sql }, index, all) => all.findIndex((other) => other.sql === sql) === index),
  });
  if (past.data?.length === 0) return <Menu.Item disabled>You have run no query here.</Menu.Item>;
  return (
    <Loaded query={past}>
      {(queries) =>
        queries.map(({ id, sql, created_at, outcome, milliseconds }) => (
          <Menu.Item key={id} onClick={() => onChoose(sql)}>
            <Text size="xs" ff="monospace" lineClamp={2} style={{ overflowWrap: "anywhere" }}>
              {sql}
            </Text>
            <Text size="xs" c="dimmed">
              <Time at={created_at} /> ·{" "}
              {outcome === "done" ? `${formatCount(milliseconds)} ms` : "not answered"}
            </Text>
          </Menu.Item>
        ))
      }
    </Loaded>
  );
}

/** The user's own past queries, each once. They are fetched whenever the menu opens. */
export function QueryHistory(props: QueryHistoryProps): ReactNode {
  return (
    <Menu position="bottom-start" width={480}>
      <Menu.Target>
        <Button size="xs" variant="default" leftSection={<IconHistory size={15} />}>
          History
        </Button>
      </Menu.Target>
      <Menu.Dropdown mah={360} style={{ overflowY: "auto" }}>
        <PastQueries {...props} />
      </Menu.Dropdown>
    </Menu>
  );
}
