import { Anchor, Code, Paper, Progress, Stack, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { Link } from "react-router";
import { answer, api } from "../api/client";
import { formatBytes } from "../ui/format";
import { PageHeader } from "../ui/PageHeader";
import { Loaded } from "../ui/states";

const NEARLY_FULL = 0.9;

function Allowance({ used, quota }: { used: number; quota: number }): ReactNode {
  return (
    <>
      <Progress
        aria-label="Share of the quota in use"
        size="lg"
        color={used >= quota * NEARLY_FULL ? "red" : undefined}
        value={Math.min(100, Math.round((100 * used) / quota))}
      />
      <Text size="sm">
        {formatBytes(Math.max(0, quota - used))} of the {formatBytes(quota)} quota is free. An
        upload or an export that does not fit is refused.
      </Text>
    </>
  );
}

export function QuotaPage(): ReactNode {
  const query = useQuery({ queryKey: ["quota"], queryFn: () => answer(api.GET("/quota")) });
  return (
    <>
      <PageHeader title="Quota" description="What tables, files, uploads and exports take." />
      <Loaded query={query}>
        {({ used_bytes, quota_bytes }) => (
          <Paper withBorder p="lg" maw={640}>
            <Stack gap="sm">
              <Text fz={28} fw={600} lh={1}>
                {formatBytes(used_bytes)}{" "}
                <Text span c="dimmed">
                  in use
                </Text>
              </Text>
              {quota_bytes ? (
                <Allowance used={used_bytes} quota={quota_bytes} />
              ) : (
                <Text size="sm">
                  No quota is set, so the disk's free space is the limit. To set one, give{" "}
                  <Code>quota_mb</Code> in the server's <Code>varve.toml</Code>.
                </Text>
              )}
              <Text size="sm" c="dimmed">
                To make room, delete old{" "}
                <Anchor component={Link} to="/exports" underline="always" inherit>
                  exports
                </Anchor>{" "}
                or what is in the{" "}
                <Anchor component={Link} to="/trash" underline="always" inherit>
                  trash
                </Anchor>
                .
              </Text>
            </Stack>
          </Paper>
        )}
      </Loaded>
    </>
  );
}
