import { Button, Grid, Group, Select, Stack, Text } from "@mantine/core";
import { IconCode, IconDownload, IconPencil, IconTerminal2 } from "@tabler/icons-react";
import { useQuery } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { Link, useSearchParams } from "react-router";
import { download } from "../api/download";
import type { Dataset } from "../api/types";
import { useWrite } from "../api/useWrite";
import { About } from "../dataset/overview/About";
import { CodeEditor, type CodeEditorProps } from "../sql/CodeEditor";
import { FileDropzone } from "../ui/FileDropzone";
import { LeaveGuard } from "../ui/LeaveGuard";
import { Permitted } from "../ui/Permitted";
import { Empty, ErrorState, Loaded } from "../ui/states";
import { fetchSource, languageOf, saveCode, type Source } from "./source";

const MOST_VERSIONS_SHOWN = 100;

function editorFor({ path }: Source): Omit<CodeEditorProps, "value"> {
  return { language: languageOf(path) ?? "sql", label: path, minHeight: 320, maxHeight: 640 };
}

function Editing(props: { name: string; source: Source; onClose: () => void }): ReactNode {
  const { name, source, onClose } = props;
  const [text, setText] = useState(source.text);
  const isChanged = text !== source.text;
  const save = useWrite(() =>
    saveCode({ name, version: source.version }, new File([text], source.path)),
  );
  return (
    <Stack gap="xs">
      <Group gap="xs">
        <Text size="sm" fw={600} flex={1} truncate>
          {source.path}
        </Text>
        <Button size="xs" variant="default" onClick={onClose}>
          Cancel
        </Button>
        <Button
          size="xs"
          disabled={!isChanged}
          loading={save.isPending}
          onClick={() => save.mutate(undefined, { onSuccess: onClose })}
        >
          Save as version {source.version + 1}
        </Button>
      </Group>
      <ErrorState error={save.error} />
      <CodeEditor {...editorFor(source)} value={text} onChange={setText} />
      {isChanged && <LeaveGuard>Your changes to {source.path} have not been saved.</LeaveGuard>}
    </Stack>
  );
}

function VersionPicker({ latest, shown }: { latest: number; shown: number }): ReactNode {
  const [, setSearch] = useSearchParams();
  const versions = Array.from({ length: latest }, (_, age) => ({
    value: String(latest - age),
    label: `Version ${latest - age}${age === 0 ? " (latest)" : ""}`,
  }));
  return (
    <Select
      size="xs"
      w={150}
      aria-label="Version"
      searchable={latest > MOST_VERSIONS_SHOWN}
      limit={MOST_VERSIONS_SHOWN}
      data={versions}
      value={String(shown)}
      onChange={(at) => at && setSearch(Number(at) === latest ? {} : { at })}
    />
  );
}

function Reading(props: { dataset: Dataset; source: Source; onEdit: () => void }): ReactNode {
  const { dataset, source, onEdit } = props;
  const { path, version, text } = source;
  const isLatest = version === dataset.version;
  const isSql = languageOf(path) === "sql";
  const route = `/datasets/${dataset.name}/objects/content`;
  const button = { size: "xs", variant: "default" };
  return (
    <Stack gap="xs">
      <Group gap="xs">
        <Text size="sm" fw={600} flex={1} truncate>
          {path}
        </Text>
        <VersionPicker latest={dataset.version} shown={version} />
        <Button
          {...button}
          leftSection={<IconDownload size={15} />}
          onClick={() => download(route, { path, at: String(version) })}
        >
          Download
        </Button>
        {isLatest && isSql && (
          <Button
            {...button}
            component={Link}
            to={`/sql?code=${dataset.name}`}
            leftSection={<IconTerminal2 size={15} />}
          >
            Open in the SQL editor
          </Button>
        )}
        {isLatest && (
          <Permitted needs="write" held={dataset.permissions}>
            <Button size="xs" leftSection={<IconPencil size={15} />} onClick={onEdit}>
              Edit the code
            </Button>
          </Permitted>
        )}
      </Group>
      <CodeEditor {...editorFor(source)} value={text} readOnly />
      {!isSql && (
        <Text size="xs" c="dimmed">
          varve stores Python, and never runs it.
        </Text>
      )}
    </Stack>
  );
}

function NoFile({ dataset }: { dataset: Dataset }): ReactNode {
  const save = useWrite((file: File) => saveCode(dataset, file));
  if (!dataset.permissions.includes("write"))
    return <Empty icon={IconCode} title="It holds no code" />;
  return (
    <Stack gap="xs">
      <FileDropzone onFiles={([file]) => file && save.mutate(file)}>
        One .sql or .py file.
      </FileDropzone>
      <ErrorState error={save.error} />
    </Stack>
  );
}

/** The latest version, or the one in ?at=N. */
function Code({ dataset }: { dataset: Dataset }): ReactNode {
  const { name, id } = dataset;
  const version = Number(useSearchParams()[0].get("at")) || dataset.version;
  // It keeps the version that it began from, so that saving cannot undo someone else's.
  const [edited, setEdited] = useState<Source>();
  const source = useQuery({
    queryKey: ["code", id, version],
    staleTime: "static",
    queryFn: () => (version > 0 ? fetchSource(name, version) : null),
  });
  if (edited) return <Editing name={name} source={edited} onClose={() => setEdited(undefined)} />;
  return (
    <Loaded query={source}>
      {(found) =>
        found ? (
          <Reading dataset={dataset} source={found} onEdit={() => setEdited(found)} />
        ) : (
          <NoFile dataset={dataset} />
        )
      }
    </Loaded>
  );
}

export function CodeTab({ dataset }: { dataset: Dataset }): ReactNode {
  return (
    <Grid>
      <Grid.Col span={{ base: 12, lg: 8 }} miw={0}>
        <Code dataset={dataset} />
      </Grid.Col>
      <Grid.Col span={{ base: 12, lg: 4 }}>
        <About dataset={dataset} />
      </Grid.Col>
    </Grid>
  );
}
