import { Button, Group, Stack } from "@mantine/core";
import { IconFolderOpen, IconRefresh, IconSearch } from "@tabler/icons-react";
import type { ReactNode } from "react";
import { Link } from "react-router";
import { type Heading, type Resource, textOf } from "../../api/catalog";
import { api } from "../../api/client";
import { useWrite } from "../../api/useWrite";
import { ExportFindings } from "../../lists/ExportFindings";
import { usePages } from "../../lists/usePages";
import { notifyError } from "../../ui/notify";
import { Empty } from "../../ui/states";
import { Filters, narrows, useFilter } from "./filters";
import { PagedResources, resourcesOf } from "./ResourceTable";

const KINDS: Resource["kind"][] = ["folder", "database", "file_set", "file", "table", "view"];

interface ContentsProps {
  holder: Heading;
  path?: string;
  /** Of a file set: its members, and not what else lies in it. */
  members?: boolean;
}

/** What lies directly in a folder, a database or a file set; of a linked dataset, its members. */
export function Contents({ holder, path = "", members }: ContentsProps): ReactNode {
  const { name, kind, permissions } = holder;
  const filter = useFilter();
  const request = { path, members, ...filter };
  const pages = usePages(["contents", name, request], (paging) =>
    api.GET("/resources/{name}", { params: { path: { name }, query: { ...request, ...paging } } }),
  );
  const refresh = useWrite(() =>
    api.POST("/resources/{name}/refreshes", { params: { path: { name } }, body: { path } }),
  );
  const isFolder = kind !== "linked";
  return (
    <Stack gap="sm">
      <Group gap="xs">
        <Filters kinds={KINDS} />
        <Group gap="xs" ml="auto">
          {isFolder && !path && (
            <Button
              variant="default"
              component={Link}
              to={`/catalog/resources?in=${name}`}
              leftSection={<IconSearch size={16} aria-hidden />}
            >
              Find
            </Button>
          )}
          {isFolder && permissions.includes("write") && (
            <Button
              variant="default"
              leftSection={<IconRefresh size={16} aria-hidden />}
              loading={refresh.isPending}
              onClick={() => refresh.mutate(undefined, { onError: notifyError })}
            >
              Refresh
            </Button>
          )}
          <ExportFindings
            listing="resources.list"
            request={{ name, ...request }}
            found={resourcesOf(pages)}
          />
        </Group>
      </Group>
      <PagedResources label="Resources" pages={pages} within={textOf({ name, path })}>
        {narrows(filter) ? (
          <Empty title="Nothing here passes the filters" />
        ) : (
          <Empty icon={IconFolderOpen} title="The catalog has nothing here">
            What is new in the source shows after a scan.
          </Empty>
        )}
      </PagedResources>
    </Stack>
  );
}
