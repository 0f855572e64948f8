import { Alert, List } from "@mantine/core";
import type { ReactNode } from "react";

/** What a file set or a linked dataset leaves out, if anything. */
export function Misfits({ title, paths }: { title: string; paths: string[] }): ReactNode {
  if (paths.length === 0) return null;
  return (
    <Alert color="yellow" title={title} role="note">
      <List size="sm" style={{ overflowWrap: "anywhere" }}>
        {paths.map((path) => (
          <List.Item key={path}>{path}</List.Item>
        ))}
      </List>
    </Alert>
  );
}
