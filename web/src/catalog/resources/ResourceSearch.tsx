import { Group, Select, Stack, TextInput } from "@mantine/core";
import { useDebouncedValue } from "@mantine/hooks";
import { IconSearch, IconSearchOff } from "@tabler/icons-react";
import type { ReactNode } from "react";
import { useSearchParams } from "react-router";
import { type Resource, useFolders } from "../../api/catalog";
import { api } from "../../api/client";
import { ExportFindings } from "../../lists/ExportFindings";
import { usePages } from "../../lists/usePages";
import { Empty } from "../../ui/states";
import { useTypedParameter } from "../../ui/useTypedParameter";
import { type Filter, Filters, useChoose, useFilter } from "./filters";
import { PagedResources, type ResourcePages, resourcesOf } from "./ResourceTable";

const KINDS: Resource["kind"][] = ["file_set", "file", "table", "view", "linked", "data_object"];
const TYPING_PAUSE_MS = 200;

/** The words of `text`, once the typing has paused. */
export function useWords(text: string): string[] {
  return useDebouncedValue(text, TYPING_PAUSE_MS)[0].split(/\s+/).filter(Boolean);
}

export function useFound(request: Filter & { name?: string; words?: string[] }): ResourcePages {
  return usePages(["resources", request], (paging) =>
    api.GET("/resources", { params: { query: { ...request, ...paging } } }),
  );
}

/** What cannot be read in a source, or does not fit a file set. */
export function Troubles({ name }: { name: string }): ReactNode {
  return (
    <PagedResources label="Problems" pages={useFound({ name, troubled: true })} within={name} />
  );
}

export function ResourceSearch(): ReactNode {
  const [text, setText] = useTypedParameter("q");
  const name = useSearchParams()[0].get("in") ?? undefined;
  const choose = useChoose();
  const request = { words: useWords(text), name, ...useFilter() };
  const pages = useFound(request);
  return (
    <Stack gap="sm">
      <Group gap="xs">
        <TextInput
          type="search"
          aria-label="Find resources"
          placeholder="Paths, fields and tags"
          leftSection={<IconSearch size={16} aria-hidden />}
          flex="1 1 200px"
          value={text}
          onChange={({ target }) => setText(target.value)}
        />
        <Select
          aria-label="Within"
          placeholder="Anywhere"
          w={150}
          clearable
          clearButtonProps={{ "aria-label": "Anywhere" }}
          searchable
          data={useFolders().data?.map((folder) => folder.name)}
          value={name ?? null}
          onChange={(folder) => choose("in", folder)}
        />
        <Filters kinds={KINDS} />
        <ExportFindings listing="resources.search" request={request} found={resourcesOf(pages)} />
      </Group>
      <PagedResources label="Resources" pages={pages} within={name}>
        <Empty icon={IconSearchOff} title="Nothing that you can see matches">
          Each word must be part of a path, a field's name or a tag.
        </Empty>
      </PagedResources>
    </Stack>
  );
}
