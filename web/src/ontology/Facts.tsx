import type { ReactNode } from "react";
import classes from "./ontology.module.css";

/** Those that are empty, as they are when withheld, are left out. */
export function Facts({ facts }: { facts: Record<string, ReactNode> }): ReactNode {
  return (
    <dl className={classes.facts}>
      {Object.entries(facts)
        .filter(([, value]) => Boolean(value))
        .map(([term, value]) => (
          <div key={term}>
            <dt>{term}</dt>
            <dd>{value}</dd>
          </div>
        ))}
    </dl>
  );
}
