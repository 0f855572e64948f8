import { Alert, Badge, Code, Group, SimpleGrid, Stack, Text } from "@mantine/core";
import type { ReactNode } from "react";
import { type Heading, type Place, type ResourceDetails, useResource } from "../../api/catalog";
import { Fact, Facts, Panel } from "../../dataset/overview/Panel";
import { Section } from "../../lists/Section";
import { CopyButton } from "../../ui/CopyButton";
import { formatBytes, formatCount } from "../../ui/format";
import { kindLabel } from "../../ui/kinds";
import { PageHeader } from "../../ui/PageHeader";
import { Loaded, Prose } from "../../ui/states";
import { Time } from "../../ui/Time";
import { PlaceLink } from "../cells";
import { CatalogTrail, PlaceTabs, RestrictedBadge } from "../pageParts";
import { TagEditor } from "../tags/TagEditor";
import { Contents } from "./Contents";
import { FieldTable } from "./FieldTable";
import { Misfits } from "./Misfits";
import { FirstRows, ReadButtons } from "./reading";
import { factsOf } from "./ResourceTable";

interface ResourceProps {
  holder: Heading;
  resource: ResourceDetails;
}

/** A linked dataset's member is tagged where it lies. */
const mayTagIn = ({ kind, permissions }: Heading): boolean =>
  kind !== "linked" && permissions.includes("curate");

/** From the holder down to where it lies. A linked dataset or a file set has no folders in it. */
function placesAbove({ name, kind }: Heading, resource?: ResourceDetails): Place[] {
  const set = resource?.member_of ?? resource?.misfit_of;
  const steps = resource && kind !== "linked" ? resource.path.split("/") : [""];
  return steps
    .map((_, count) => ({ name, path: steps.slice(0, count).join("/") }))
    .filter(({ path }) => !set || !path.startsWith(`${set}/`));
}

function Figures({ holder, resource }: ResourceProps): ReactNode {
  const { name, path, tags, records, bytes, sql_name, member_of, modified_at, seen_at } = resource;
  return (
    <SimpleGrid type="container" cols={{ base: 1, "860px": 2 }}>
      <Panel title="About">
        <Facts>
          {sql_name && (
            <Fact label="In SQL">
              <Group gap={4} wrap="nowrap">
                <Code>{sql_name}</Code>
                <CopyButton value={sql_name} label="Copy name" />
              </Group>
            </Fact>
          )}
          {member_of && holder.kind !== "linked" && (
            <Fact label="File set">
              <PlaceLink to={{ name, path: member_of }} label={member_of} />
            </Fact>
          )}
          <Fact label="Tags">
            <TagEditor on={{ name, path }} tags={tags} mayTag={mayTagIn(holder)} />
          </Fact>
          <Fact label="Profiled">{resource.profiled ? "Yes" : "No"}</Fact>
        </Facts>
      </Panel>
      <Panel title="Details">
        <Facts>
          {records != null && <Fact label="Records">{formatCount(records)}</Fact>}
          {bytes != null && <Fact label="Size">{formatBytes(bytes)}</Fact>}
          {modified_at && (
            <Fact label="Changed">
              <Time at={modified_at} />
            </Fact>
          )}
          <Fact label="Last seen">{seen_at ? <Time at={seen_at} /> : "Never"}</Fact>
        </Facts>
      </Panel>
    </SimpleGrid>
  );
}

function Overview({ holder, resource }: ResourceProps): ReactNode {
  const { name, path, failure, misfit_of, member_of, misfits, schema } = resource;
  return (
    <Stack gap="lg">
      {failure && (
        <Alert color="red" title="It cannot be read">
          <Prose>{failure}</Prose>
        </Alert>
      )}
      {misfit_of && (
        <Alert color="yellow" py="xs">
          It lies among the files of the file set {misfit_of}, and does not fit it.
        </Alert>
      )}
      <Misfits title="These lie among its files, and do not fit" paths={misfits} />
      <Figures holder={holder} resource={resource} />
      {schema.length > 0 && (
        <Section title="Fields" description={member_of && "Their tags are those of its file set."}>
          <FieldTable
            place={{ name, path }}
            fields={schema}
            mayTag={mayTagIn(holder) && !member_of}
          />
        </Section>
      )}
    </Stack>
  );
}

function Tabbed({ holder, resource }: ResourceProps): ReactNode {
  const { name, path, kind, schema } = resource;
  const contents = <Contents holder={holder} path={path} />;
  if (kind === "folder" || kind === "database") return contents;
  const isSet = kind === "file_set" && holder.kind !== "linked";
  const members = <Contents holder={holder} path={path} members />;
  return (
    <PlaceTabs
      name={name}
      path={path}
      tabs={[
        { path: "overview", label: "Overview", content: <Overview {...{ holder, resource }} /> },
        schema.length > 0 && { path: "rows", label: "Rows", content: <FirstRows {...resource} /> },
        isSet && { path: "members", label: "View as list", content: members },
        isSet && { path: "others", label: "Also in its folder", content: contents },
      ]}
    />
  );
}

/** A folder, a database, a file set, a file, a table or a view. */
export function ResourcePage({ holder, path }: { holder: Heading; path: string }): ReactNode {
  const query = useResource({ name: holder.name, path });
  const resource = query.data;
  return (
    <>
      <PageHeader
        title={path.split("/").at(-1) ?? path}
        above={<CatalogTrail holder={holder} places={placesAbove(holder, resource)} />}
        badges={
          resource && (
            <>
              <Text size="sm" c="dimmed" mt={3}>
                {[kindLabel(resource.kind).toLowerCase(), factsOf(resource)]
                  .filter(Boolean)
                  .join(" · ")}
              </Text>
              {resource.pending && <Badge color="yellow">Awaits a scan</Badge>}
              {resource.restricted && <RestrictedBadge />}
            </>
          )
        }
      >
        {resource?.sql_name && <ReadButtons place={resource} fields={resource.schema} />}
      </PageHeader>
      <Loaded query={query}>{(found) => <Tabbed holder={holder} resource={found} />}</Loaded>
    </>
  );
}
