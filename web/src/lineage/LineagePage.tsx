import { Alert, Button, SegmentedControl, Stack } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { Link, useParams } from "react-router";
import { answer, api } from "../api/client";
import type { Schemas } from "../api/types";
import { Graph } from "../graph/Graph";
import { Aside, NamedLink, Titled } from "../lists/cells";
import { ListTable } from "../lists/ListTable";
import { addressOf } from "../ui/addresses";
import { counted } from "../ui/format";
import { kindLabel } from "../ui/kinds";
import { PageHeader } from "../ui/PageHeader";
import { Empty, Loaded } from "../ui/states";

type Lineage = Schemas["LineageShowAnswer"];
type Thing = Lineage["nodes"][number];
type Step = Lineage["edges"][number];

const keyOf = ({ from, to }: Step): string => `${from}>${to}`;
const hasPage = ({ kind }: Thing): boolean => kind !== "file" && kind !== "connector";

function detailOf({ kind, version }: Thing): string {
  return version ? `${kindLabel(kind)} · v${version}` : kindLabel(kind);
}

/** "v2 made v5", "reads v2" or "made v5"; nothing for what always reads the latest. */
function versionsOf({ used, made }: Step): string {
  if (used == null) return made == null ? "" : `made v${made}`;
  return made == null ? `reads v${used}` : `v${used} made v${made}`;
}

function Drawn({ lineage: { nodes, edges } }: { lineage: Lineage }): ReactNode {
  return (
    <Graph
      label="Lineage graph"
      direction="LR"
      boxes={nodes.map((node, index) => ({
        id: node.id,
        kind: node.kind,
        title: node.name,
        detail: detailOf(node),
        address: hasPage(node) ? addressOf(node) : undefined,
        isCurrent: index === 0,
      }))}
      arrows={edges.map((edge) => ({ ...edge, id: keyOf(edge), label: versionsOf(edge) }))}
    />
  );
}

function Listed({ lineage: { nodes, edges } }: { lineage: Lineage }): ReactNode {
  const things = new Map(nodes.map((node) => [node.id, node]));
  function cell(id: string): ReactNode {
    const thing = things.get(id);
    if (!thing) return null;
    const title = hasPage(thing) ? <NamedLink to={thing} /> : thing.name;
    return <Titled title={title}>{detailOf(thing)}</Titled>;
  }
  if (edges.length === 0) return <Empty title="Nothing that you can see leads to it or from it" />;
  return (
    <ListTable
      label="Lineage"
      items={edges}
      keyOf={keyOf}
      columns={{
        Source: ({ from }) => cell(from),
        "Version used": ({ from, used }) =>
          used ?? (things.get(from)?.version != null && <Aside>Always the latest</Aside>),
        "Built on it": ({ to }) => cell(to),
        "Version made": ({ made }) => made,
      }}
    />
  );
}

export function LineagePage(): ReactNode {
  const { name = "" } = useParams();
  const [view, setView] = useState("Graph");
  const query = useQuery({
    queryKey: ["lineage", name],
    queryFn: () => answer(api.GET("/lineage/{name}", { params: { path: { name } } })),
  });
  const subject = query.data?.nodes[0];
  return (
    <>
      <PageHeader
        title={`Lineage of ${name}`}
        description="Where it comes from, and all that is built on it. An arrow with no version reads the latest."
      >
        {subject && (
          <>
            <SegmentedControl
              aria-label="View"
              data={["Graph", "List"]}
              value={view}
              onChange={setView}
            />
            <Button component={Link} to={addressOf(subject)} variant="default">
              Open the {kindLabel(subject.kind).toLowerCase()}
            </Button>
          </>
        )}
      </PageHeader>
      <Loaded query={query}>
        {(lineage) => (
          <Stack gap="xs">
            {lineage.truncated && (
              <Alert color="yellow" py="xs">
                It stops at {counted(lineage.nodes.length, "thing")}. The lineage of one of them
                shows more.
              </Alert>
            )}
            {view === "Graph" ? <Drawn lineage={lineage} /> : <Listed lineage={lineage} />}
          </Stack>
        )}
      </Loaded>
    </>
  );
}
