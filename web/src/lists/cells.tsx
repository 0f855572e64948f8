// What the cells of a list are made of.
import { Anchor, Button, type ButtonProps, type ElementProps, Text } from "@mantine/core";
import type { ReactNode } from "react";
import { Link } from "react-router";
import { addressOf, datasetAddress } from "../ui/addresses";
import { Time } from "../ui/Time";

/** A second line, or a stand-in for what is not there. */
export function Aside({ children }: { children: ReactNode }): ReactNode {
  return (
    children && (
      <Text component="div" size="xs" c="dimmed">
        {children}
      </Text>
    )
  );
}

export function Titled({ title, children }: { title: ReactNode; children?: ReactNode }): ReactNode {
  return (
    <>
      <Text component="div" inherit fw={500}>
        {title}
      </Text>
      <Aside>{children}</Aside>
    </>
  );
}

export function RowButton(props: ButtonProps & ElementProps<"button", "color">): ReactNode {
  return <Button size="compact-sm" variant="default" fz="xs" fw={500} flex="none" {...props} />;
}

export function DatasetLink({ name, tab }: { name: string; tab?: string }): ReactNode {
  return (
    <Anchor component={Link} to={datasetAddress({ name, kind: "delta" }, tab)} inherit>
      {name}
    </Anchor>
  );
}

/** To the page of a thing of any kind. */
export function NamedLink({ to }: { to: { name: string; kind: string } }): ReactNode {
  return (
    <Anchor component={Link} to={addressOf(to)} inherit>
      {to.name}
    </Anchor>
  );
}

export function When({ at, by }: { at: string; by: string }): ReactNode {
  return (
    <>
      <Time at={at} />
      <Aside>{by && `by ${by}`}</Aside>
    </>
  );
}
