// What the catalog's lists are made of.
import { Anchor, Code, Group } from "@mantine/core";
import type { ReactNode } from "react";
import { Link } from "react-router";
import type { Place } from "../api/catalog";
import { Aside, Titled } from "../lists/cells";
import { catalogAddress } from "../ui/addresses";
import { formatCount } from "../ui/format";
import { KindIcon } from "../ui/kinds";

interface PlaceLinkProps {
  to: Pick<Place, "name"> & Partial<Place>;
  /** By default, its name. */
  label?: string;
}

export function PlaceLink({ to, label = to.name }: PlaceLinkProps): ReactNode {
  return (
    <Anchor component={Link} to={catalogAddress(to)} inherit>
      {label}
    </Anchor>
  );
}

/** Its icon and a link, over what the children say of it. */
export function Entry(props: PlaceLinkProps & { kind: string; children?: ReactNode }): ReactNode {
  return (
    <Group gap={8} wrap="nowrap">
      <KindIcon kind={props.kind} size={18} />
      <div style={{ minWidth: 0 }}>
        <Titled title={<PlaceLink to={props.to} label={props.label} />}>{props.children}</Titled>
      </div>
    </Group>
  );
}

export function Patterns({ of, otherwise }: { of: string[]; otherwise: string }): ReactNode {
  if (of.length === 0) return <Aside>{otherwise}</Aside>;
  return (
    <Group gap={4}>
      {of.map((pattern) => (
        <Code key={pattern}>{pattern}</Code>
      ))}
    </Group>
  );
}

/** Nothing for a count that is unknown, or withheld. */
export const countIfKnown = (count?: number | null): string =>
  count == null ? "" : formatCount(count);
