import { Badge, SimpleGrid, Stack, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import type { DataObject, Heading } from "../../api/catalog";
import { answer, api } from "../../api/client";
import type { Schemas } from "../../api/types";
import { About } from "../../dataset/overview/About";
import { Fact, Facts, Panel } from "../../dataset/overview/Panel";
import { LineageButton } from "../../lineage/LineageButton";
import { ListTable } from "../../lists/ListTable";
import { Section } from "../../lists/Section";
import { EditButton } from "../../ui/EditButton";
import { formatCount } from "../../ui/format";
import { ErrorState, Loaded } from "../../ui/states";
import { accessTabs, CatalogedHeader, PlaceTabs } from "../pageParts";
import { FieldTable } from "../resources/FieldTable";
import { FirstRows, ReadButtons } from "../resources/reading";
import { DataObjectDialog } from "./DataObjectDialog";
import { JoinGraph } from "./JoinGraph";
import { describeJoin, statedMember, suggestionsAmong, unusedAmong } from "./joins";

type JoinProfile = Schemas["DataObjectsProfileAnswer"]["joins"][number];

const GRAPH_HEIGHT = 320;

const JOIN_COLUMNS: Record<string, (join: JoinProfile) => ReactNode> = {
  Join: describeJoin,
  Records: ({ records }) => formatCount(records),
  Matched: ({ matched }) => formatCount(matched),
  "Match rate": ({ match_rate: rate }) => (
    <Badge color={rate === 0 ? "red" : rate < 100 ? "yellow" : "teal"}>{rate}%</Badge>
  ),
};

function Overview({ object }: { object: DataObject }): ReactNode {
  const { members, joins, keep_unmatched } = object;
  const suggestions = useQuery(suggestionsAmong(members.map(statedMember)));
  const possible = unusedAmong(suggestions.data?.joins, joins);
  return (
    <Stack gap="lg">
      <Section
        title="Members"
        description="The bold arrows are its joins. One with a question mark is another that could be made."
      >
        <JoinGraph {...{ members, joins, possible }} height={GRAPH_HEIGHT} withLinks />
        <ErrorState error={suggestions.error} onRetry={suggestions.refetch} />
      </Section>
      <SimpleGrid type="container" cols={{ base: 1, "860px": 2 }}>
        <About dataset={object} />
        <Panel title="Details">
          <Facts>
            <Fact label="Joins">
              {joins.map(describeJoin).map((text) => (
                <div key={text}>{text}</div>
              ))}
            </Fact>
            <Fact label="Keeps">
              {keep_unmatched ? `Every record of ${members[0]?.alias}` : "Only records that match"}
            </Fact>
            <Fact label="Rights">Each asker needs their own role on its members.</Fact>
          </Facts>
        </Panel>
      </SimpleGrid>
    </Stack>
  );
}

function Profile({ object: { name, permissions } }: { object: DataObject }): ReactNode {
  const query = useQuery({
    queryKey: ["data object profile", name],
    queryFn: ({ signal }) =>
      answer(api.GET("/data-objects/{name}/profile", { params: { path: { name } }, signal })),
  });
  return (
    <Loaded query={query}>
      {({ records, joins, schema }) => (
        <Stack gap="lg">
          <Text role="status">
            Its joins give <b>{formatCount(records)}</b> {records === 1 ? "record" : "records"}.
          </Text>
          <Section
            title="Joins"
            description="Each by itself: how many records of its first member find one in the other."
          >
            <ListTable
              label="Joins"
              items={joins}
              keyOf={describeJoin}
              numbers={["Records", "Matched", "Match rate"]}
              columns={JOIN_COLUMNS}
            />
          </Section>
          <Section title="Fields" description="A tag given here goes on the member's field.">
            <FieldTable
              place={{ name, path: "" }}
              fields={schema}
              mayTag={permissions.includes("curate")}
            />
          </Section>
        </Stack>
      )}
    </Loaded>
  );
}

/** Its heading stays, and so it can be trashed, when a member is gone or withheld. */
export function DataObjectPage({ heading }: { heading: Heading }): ReactNode {
  const { name, permissions } = heading;
  const [isEditing, setEditing] = useState(false);
  const query = useQuery({
    queryKey: ["data object", name],
    queryFn: () => answer(api.GET("/data-objects/{name}", { params: { path: { name } } })),
  });
  const place = { name, path: "" };
  return (
    <>
      <CatalogedHeader heading={heading}>
        <LineageButton name={name} />
        {query.data && <ReadButtons place={place} fields={query.data.schema} />}
        {query.data && permissions.includes("write") && (
          <EditButton onClick={() => setEditing(true)}>Edit joins</EditButton>
        )}
      </CatalogedHeader>
      <Loaded query={query}>
        {(object) => (
          <>
            <PlaceTabs
              name={name}
              tabs={[
                { path: "overview", label: "Overview", content: <Overview object={object} /> },
                { path: "profile", label: "Profile", content: <Profile object={object} /> },
                { path: "rows", label: "Rows", content: <FirstRows {...place} /> },
                ...accessTabs(heading),
              ]}
            />
            {isEditing && <DataObjectDialog object={object} onClose={() => setEditing(false)} />}
          </>
        )}
      </Loaded>
    </>
  );
}
