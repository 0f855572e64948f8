import { ActionIcon, Button, Code, Group, Stack, Table, VisuallyHidden } from "@mantine/core";
import { IconDownload, IconFiles, IconLock, IconTrash } from "@tabler/icons-react";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { answer, api } from "../../api/client";
import { download } from "../../api/download";
import type { Dataset, Schemas } from "../../api/types";
import { PAGE_ROWS } from "../../rows/Pager";
import { ConfirmDialog } from "../../ui/ConfirmDialog";
import { formatBytes } from "../../ui/format";
import { Empty, Loaded } from "../../ui/states";
import { RefreshButton } from "./RefreshButton";
import { WaysIn } from "./waysIn/WaysIn";

const HASH_CHARACTERS = 12;

interface FileTableProps {
  name: string;
  files: Schemas["ObjectsListAnswer"]["objects"];
  onRemove?: (path: string) => void;
}

function FileTable({ name, files, onRemove }: FileTableProps): ReactNode {
  return (
    <Table withTableBorder highlightOnHover layout="fixed" verticalSpacing={4} aria-label="Files">
      <Table.Thead>
        <Table.Tr>
          <Table.Th>File</Table.Th>
          <Table.Th w={110} ta="right">
            Size
          </Table.Th>
          <Table.Th w={140}>SHA-256</Table.Th>
          <Table.Th w={84}>
            <VisuallyHidden>Actions</VisuallyHidden>
          </Table.Th>
        </Table.Tr>
      </Table.Thead>
      <Table.Tbody>
        {files.map(({ path, size, sha256 }) => (
          <Table.Tr key={path}>
            <Table.Td style={{ overflowWrap: "anywhere" }}>{path}</Table.Td>
            <Table.Td ta="right">{formatBytes(size)}</Table.Td>
            <Table.Td>
              <Code title={sha256}>{sha256.slice(0, HASH_CHARACTERS)}</Code>
            </Table.Td>
            <Table.Td>
              <Group gap={4} justify="flex-end" wrap="nowrap">
                <ActionIcon
                  aria-label={`Download ${path}`}
                  onClick={() => download(`/datasets/${name}/objects/content`, { path })}
                >
                  <IconDownload size={16} />
                </ActionIcon>
                {onRemove && (
                  <ActionIcon aria-label={`Remove ${path}`} onClick={() => onRemove(path)}>
                    <IconTrash size={16} />
                  </ActionIcon>
                )}
              </Group>
            </Table.Td>
          </Table.Tr>
        ))}
      </Table.Tbody>
    </Table>
  );
}

function FileList({ name, mayWrite }: { name: string; mayWrite: boolean }): ReactNode {
  // The cursor of each page up to this one, less the first, which has none.
  const [cursors, setCursors] = useState<string[]>([]);
  const [removing, setRemoving] = useState<string>();
  const query = { limit: PAGE_ROWS, cursor: cursors.at(-1) };
  const listing = useQuery({
    queryKey: ["objects", name, query],
    placeholderData: keepPreviousData,
    queryFn: () =>
      answer(api.GET("/datasets/{name}/objects", { params: { path: { name }, query } })),
  });
  const remove = (path: string) =>
    answer(api.DELETE("/datasets/{name}/objects", { params: { path: { name }, query: { path } } }));
  const next = listing.isPlaceholderData ? undefined : listing.data?.next_cursor;

  return (
    <>
      <Loaded query={listing}>
        {({ objects }) =>
          objects.length > 0 ? (
            <FileTable name={name} files={objects} onRemove={mayWrite ? setRemoving : undefined} />
          ) : (
            <Empty icon={IconFiles} title={cursors.length > 0 ? "No more files" : "No files yet"}>
              {mayWrite && "Upload files of any kind."}
            </Empty>
          )
        }
      </Loaded>
      {(next ?? cursors.length > 0) && (
        <Group justify="flex-end" gap="xs">
          <Button
            size="xs"
            variant="default"
            disabled={cursors.length === 0}
            onClick={() => setCursors(cursors.slice(0, -1))}
          >
            Previous
          </Button>
          <Button
            size="xs"
            variant="default"
            disabled={!next}
            onClick={() => next && setCursors([...cursors, next])}
          >
            Next
          </Button>
        </Group>
      )}
      {removing !== undefined && (
        <ConfirmDialog
          title="Remove this file?"
          action="Remove"
          danger
          onSubmit={() => remove(removing)}
          onClose={() => setRemoving(undefined)}
        >
          This makes a version without {removing}. Earlier versions keep it.
        </ConfirmDialog>
      )}
    </>
  );
}

/** The Data tab of an object dataset. */
export function ObjectFiles({ dataset, asUser }: { dataset: Dataset; asUser?: string }): ReactNode {
  if (dataset.restricted) {
    return (
      <Empty icon={IconLock} title="A data policy withholds these files">
        Files cannot be masked, so nobody under a policy gets them.
      </Empty>
    );
  }
  return (
    <Stack gap="sm">
      <Group justify="flex-end" gap="xs">
        <RefreshButton />
        {!asUser && <WaysIn dataset={dataset} />}
      </Group>
      <FileList name={dataset.name} mayWrite={!asUser && dataset.permissions.includes("write")} />
    </Stack>
  );
}
