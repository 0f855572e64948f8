import { Button, SimpleGrid, Stack } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import type { Linked } from "../../api/catalog";
import { answer, api } from "../../api/client";
import { About } from "../../dataset/overview/About";
import { Fact, Facts, IdFact, Panel } from "../../dataset/overview/Panel";
import { LineageButton } from "../../lineage/LineageButton";
import { Section } from "../../lists/Section";
import { EditButton } from "../../ui/EditButton";
import { counted, formatBytes, formatCount } from "../../ui/format";
import { Loaded } from "../../ui/states";
import { Patterns, PlaceLink } from "../cells";
import { accessTabs, CatalogedHeader, PlaceTabs } from "../pageParts";
import { Contents } from "../resources/Contents";
import { FieldTable } from "../resources/FieldTable";
import { Misfits } from "../resources/Misfits";
import { FirstRows, ReadButtons } from "../resources/reading";
import { LinkedDialog } from "./LinkedDialog";
import { ReportedSchemaDialog } from "./ReportedSchemaDialog";

function Details({ linked }: { linked: Linked }): ReactNode {
  const { id, schema_version, records, bytes, schema, origins, pattern } = linked;
  const size = [
    records != null && counted(records, "record"),
    counted(schema.length, "field"),
    bytes != null && formatBytes(bytes),
  ];
  return (
    <Panel title="Details">
      <Facts>
        <IdFact id={id} />
        <Fact label="Schema">Version {formatCount(schema_version)}</Fact>
        <Fact label="Size">{size.filter(Boolean).join(", ")}</Fact>
        <Fact label="Profiled">{linked.profiled ? "Yes" : "Not all members"}</Fact>
        <Fact label="Origins">
          {origins.length === 0 && "None that you can see"}
          {origins.map(({ folder, members }) => (
            <div key={folder}>
              <PlaceLink to={{ name: folder }} />: {counted(members, "member")}
            </div>
          ))}
        </Fact>
        {pattern.length > 0 && (
          <Fact label="Patterns">
            <Patterns of={pattern} otherwise="" />
          </Fact>
        )}
      </Facts>
    </Panel>
  );
}

function Overview({ linked }: { linked: Linked }): ReactNode {
  const [isEditing, setEditing] = useState(false);
  const mayCurate = linked.permissions.includes("curate");
  const differing = linked.schema.filter(({ differs }) => differs).length;
  return (
    <Stack gap="lg">
      <Misfits title="These were chosen, and are gone or do not fit" paths={linked.misfits} />
      <SimpleGrid type="container" cols={{ base: 1, "860px": 2 }}>
        <About dataset={linked} />
        <Details linked={linked} />
      </SimpleGrid>
      <Section
        title="Fields"
        description={`Those of the oldest member, with figures over all. ${
          differing > 0
            ? `The reported schema differs from the discovered one in ${counted(differing, "field")}.`
            : "They are reported as they were discovered."
        }`}
        action={
          mayCurate && (
            <Button size="xs" variant="default" onClick={() => setEditing(true)}>
              Edit reported schema
            </Button>
          )
        }
      >
        <FieldTable
          place={{ name: linked.name, path: "" }}
          fields={linked.schema}
          mayTag={mayCurate}
          withDiscovered
        />
      </Section>
      {isEditing && <ReportedSchemaDialog linked={linked} onClose={() => setEditing(false)} />}
    </Stack>
  );
}

function Found({ linked }: { linked: Linked }): ReactNode {
  const [isEditing, setEditing] = useState(false);
  const place = { name: linked.name, path: "" };
  return (
    <>
      <CatalogedHeader heading={linked}>
        <LineageButton name={linked.name} />
        <ReadButtons place={place} fields={linked.schema} />
        {linked.permissions.includes("curate") && (
          <EditButton onClick={() => setEditing(true)}>Edit members</EditButton>
        )}
      </CatalogedHeader>
      <PlaceTabs
        name={linked.name}
        tabs={[
          { path: "overview", label: "Overview", content: <Overview linked={linked} /> },
          { path: "members", label: "Members", content: <Contents holder={linked} /> },
          { path: "rows", label: "Rows", content: <FirstRows {...place} /> },
          ...accessTabs(linked),
        ]}
      />
      {isEditing && <LinkedDialog linked={linked} onClose={() => setEditing(false)} />}
    </>
  );
}

export function LinkedPage({ name }: { name: string }): ReactNode {
  const query = useQuery({
    queryKey: ["linked", name],
    queryFn: () => answer(api.GET("/linked-datasets/{name}", { params: { path: { name } } })),
  });
  return <Loaded query={query}>{(linked) => <Found linked={linked} />}</Loaded>;
}
