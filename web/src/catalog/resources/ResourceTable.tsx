import { Badge, Text } from "@mantine/core";
import type { ReactNode } from "react";
import { type Resource, textOf } from "../../api/catalog";
import type { Schemas } from "../../api/types";
import { Aside } from "../../lists/cells";
import { ListTable } from "../../lists/ListTable";
import type { Pages } from "../../lists/usePages";
import { Tags } from "../../ui/badges";
import { counted, formatBytes } from "../../ui/format";
import { kindLabel } from "../../ui/kinds";
import { Loaded, Prose } from "../../ui/states";
import { Time } from "../../ui/Time";
import { countIfKnown, Entry } from "../cells";

export type ResourcePages = Pages<Schemas["ResourcesListAnswer"]>;

export const resourcesOf = ({ query }: ResourcePages): Resource[] =>
  query.data?.flatMap((page) => page.resources) ?? [];

/** "csv · 12 members". */
export function factsOf({ format, members }: Resource): string {
  return [format, members && counted(members, "member")].filter(Boolean).join(" · ");
}

function Remark({ resource: { failure, misfit_of } }: { resource: Resource }): ReactNode {
  const remark = failure ?? (misfit_of && `It does not fit the file set ${misfit_of}.`);
  return (
    remark && (
      <Text inherit lineClamp={2} c="var(--mantine-color-error)">
        <Prose>{remark}</Prose>
      </Text>
    )
  );
}

interface ResourceTableProps {
  label: string;
  resources: Resource[];
  /** What their addresses start with, and need not show. */
  within?: string;
  more?: ResourcePages["more"];
}

export function ResourceTable({ resources, within, ...table }: ResourceTableProps): ReactNode {
  const start = `${within}/`;
  const shortened = (text: string) => (text.startsWith(start) ? text.slice(start.length) : text);
  return (
    <ListTable
      {...table}
      items={resources}
      keyOf={textOf}
      numbers={["Fields", "Records", "Size"]}
      columns={{
        Name: (resource) => (
          <Entry to={resource} kind={resource.kind} label={shortened(textOf(resource))}>
            <Remark resource={resource} />
          </Entry>
        ),
        Type: (resource) => (
          <>
            {kindLabel(resource.kind)}{" "}
            {resource.pending && <Badge color="yellow">Awaits a scan</Badge>}
            <Aside>{factsOf(resource)}</Aside>
          </>
        ),
        Tags: ({ tags, field_tags }) => <Tags tags={[...new Set([...tags, ...field_tags])]} />,
        Fields: ({ fields }) => countIfKnown(fields),
        Records: ({ records }) => countIfKnown(records),
        Size: ({ bytes }) => bytes != null && formatBytes(bytes),
        "Last seen": ({ seen_at }) => seen_at && <Time at={seen_at} />,
      }}
    />
  );
}

interface PagedResourcesProps extends Pick<ResourceTableProps, "label" | "within"> {
  pages: ResourcePages;
  /** What stands in for none. */
  children?: ReactNode;
}

export function PagedResources({ pages, children, ...table }: PagedResourcesProps): ReactNode {
  const resources = resourcesOf(pages);
  return (
    <Loaded query={pages.query}>
      {() =>
        resources.length === 0 ? (
          children
        ) : (
          <ResourceTable {...table} resources={resources} more={pages.more} />
        )
      }
    </Loaded>
  );
}
