import { Badge, Text } from "@mantine/core";
import type { ReactNode } from "react";
import type { Field, Place } from "../../api/catalog";
import { Aside, Titled } from "../../lists/cells";
import { ListTable } from "../../lists/ListTable";
import { countIfKnown } from "../cells";
import { TagEditor } from "../tags/TagEditor";

function estimate(count: number | null | undefined, { estimated }: Field): string {
  return count != null && estimated ? `about ${countIfKnown(count)}` : countIfKnown(count);
}

const DISCOVERED = {
  "Discovered as": ({ discovered_name, discovered_type, differs }: Field): ReactNode => (
    <>
      {discovered_name} {differs && <Badge color="yellow">Differs</Badge>}
      <Aside>{differs && discovered_type}</Aside>
    </>
  ),
};

interface FieldTableProps {
  place: Place;
  fields: Field[];
  mayTag: boolean;
  /** For a linked dataset, whose reported schema may not be the one that scans found. */
  withDiscovered?: boolean;
}

export function FieldTable({ place, fields, mayTag, withDiscovered }: FieldTableProps): ReactNode {
  return (
    <ListTable
      label="Fields"
      items={fields}
      keyOf={({ name }) => name}
      numbers={["Distinct", "Rows"]}
      columns={{
        Field: ({ name, from_path, masked }) => (
          <Titled title={name}>
            {masked ? "Masked by a data policy" : from_path && "From the folders' names"}
          </Titled>
        ),
        Type: ({ type }) => type,
        ...(withDiscovered && DISCOVERED),
        Tags: ({ name, tags, suggested }) => (
          <TagEditor on={{ ...place, field: name }} {...{ tags, suggested, mayTag }} />
        ),
        "Sample values": ({ samples }) => (
          <Text inherit lineClamp={2} c="dimmed">
            {samples.join(" · ")}
          </Text>
        ),
        Distinct: (field) => estimate(field.distinct, field),
        Rows: (field) => estimate(field.rows, field),
      }}
    />
  );
}
