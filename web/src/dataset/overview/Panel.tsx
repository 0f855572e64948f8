import { Code, Group, Paper, Title } from "@mantine/core";
import type { ReactNode } from "react";
import { CopyButton } from "../../ui/CopyButton";
import classes from "./overview.module.css";

export function Panel(props: {
  title: string;
  action?: ReactNode;
  children: ReactNode;
}): ReactNode {
  return (
    <Paper withBorder p="md" pt="sm" component="section" aria-label={props.title} miw={0}>
      <Group justify="space-between" mih={30} mb={6}>
        <Title order={2}>{props.title}</Title>
        {props.action}
      </Group>
      {props.children}
    </Paper>
  );
}

/** Holds `Fact`s, and lines up their labels. */
export function Facts({ children }: { children: ReactNode }): ReactNode {
  return <dl className={classes.facts}>{children}</dl>;
}

export function Fact({ label, children }: { label: string; children: ReactNode }): ReactNode {
  return (
    <>
      <dt>{label}</dt>
      <dd>{children}</dd>
    </>
  );
}

export function IdFact({ id }: { id: string }): ReactNode {
  return (
    <Fact label="Id">
      <Group gap={4} wrap="nowrap">
        <Code>{id}</Code>
        <CopyButton value={id} label="Copy id" />
      </Group>
    </Fact>
  );
}
