import { Anchor, Group, Stack, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { allPages, api } from "../../api/client";
import { download } from "../../api/download";
import type { Dataset, Schemas } from "../../api/types";
import { ListTable } from "../../lists/ListTable";
import { DownloadMenu } from "../../rows/DownloadMenu";
import { exactAnswer } from "../../rows/exactAnswer";
import { RowGrid } from "../../rows/RowGrid";
import { counted, formatBytes } from "../../ui/format";
import { Empty, Loaded } from "../../ui/states";
import { holdsRows } from "../kinds";

interface PastProps {
  name: string;
  at: string;
}

function PastRows({ name, at }: PastProps): ReactNode {
  const params = { path: { name }, query: { at } };
  const query = useQuery({
    queryKey: ["version-rows", name, at],
    queryFn: () =>
      exactAnswer<Schemas["RowsPreviewAnswer"]>(
        api.GET("/datasets/{name}/rows", { params, parseAs: "text" }),
      ),
  });
  return (
    <Loaded query={query}>
      {({ columns, rows, total }) => (
        <Stack gap="sm">
          <Group justify="space-between">
            <Text size="sm" c="dimmed">
              {rows.length < Number(total) && `The first ${rows.length} of `}
              {counted(total, "row")}, under the structure of that time.
            </Text>
            <DownloadMenu dataset={name} at={at} />
          </Group>
          <RowGrid label={`Rows of version ${at}`} columns={columns} rows={rows} maxHeight="62vh" />
        </Stack>
      )}
    </Loaded>
  );
}

function PastFiles({ name, at }: PastProps): ReactNode {
  const query = useQuery({
    queryKey: ["version-files", name, at],
    queryFn: () =>
      allPages(
        (paging) =>
          api.GET("/datasets/{name}/objects", {
            params: { path: { name }, query: { at, ...paging } },
          }),
        (page) => page.objects,
      ),
  });
  const save = (path: string): void => download(`/datasets/${name}/objects/content`, { path, at });
  return (
    <Loaded query={query}>
      {(files) =>
        files.length === 0 ? (
          <Empty title="This version has no files" />
        ) : (
          <ListTable
            label={`Files of version ${at}`}
            items={files}
            keyOf={({ path }) => path}
            numbers={["Size"]}
            columns={{
              File: ({ path }) => (
                <Anchor component="button" inherit ta="left" onClick={() => save(path)}>
                  {path}
                </Anchor>
              ),
              Size: ({ size }) => formatBytes(size),
            }}
          />
        )
      }
    </Loaded>
  );
}

/** A version's first rows, or its files, to look at and to download. */
export function VersionPreview(props: { dataset: Dataset; version: string }): ReactNode {
  const Past = holdsRows(props.dataset) ? PastRows : PastFiles;
  return <Past name={props.dataset.name} at={props.version} />;
}
