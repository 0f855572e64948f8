import { Fragment, type ReactNode } from "react";
import { DatasetLink } from "../lists/cells";

/** "orders at version 3, customers at version 1", each a link to that dataset's history. */
export function Versions({ of }: { of: Record<string, number | string> }): ReactNode {
  return Object.entries(of).map(([name, version], position) => (
    <Fragment key={name}>
      {position > 0 && ", "}
      <DatasetLink name={name} tab="history" /> at version {version}
    </Fragment>
  ));
}
