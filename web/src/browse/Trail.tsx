import { Anchor, Breadcrumbs } from "@mantine/core";
import type { ReactNode } from "react";
import { Link } from "react-router";
import { useCollections } from "../api/queries";
import { collectionAddress } from "../ui/addresses";
import { trailTo } from "./tree";

/** Links from the top of the tree down to the collection whose id is `to`. */
export function Trail({ to }: { to?: string }): ReactNode {
  const steps = [{ id: "", name: "All datasets" }, ...trailTo(useCollections().data ?? [], to)];
  return (
    <Breadcrumbs separatorMargin={6}>
      {steps.map(({ id, name }) => (
        <Anchor key={id} component={Link} to={collectionAddress(id)} size="xs" maw={200} truncate>
          {name}
        </Anchor>
      ))}
    </Breadcrumbs>
  );
}
