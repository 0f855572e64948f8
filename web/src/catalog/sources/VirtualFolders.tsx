import { Badge, Button, Group } from "@mantine/core";
import { IconPlus } from "@tabler/icons-react";
import type { ReactNode } from "react";
import { type Folder, useFolders } from "../../api/catalog";
import { ExportFindings } from "../../lists/ExportFindings";
import { ListTable } from "../../lists/ListTable";
import { Section } from "../../lists/Section";
import { useDialog } from "../../lists/useDialog";
import { Empty, Loaded } from "../../ui/states";
import { Entry, Patterns, PlaceLink } from "../cells";
import { FolderDialog } from "./FolderDialog";

const COLUMNS: Record<string, (folder: Folder) => ReactNode> = {
  Folder: (folder) => (
    <Group gap="xs">
      <Entry to={folder} kind={folder.kind}>
        {folder.alias || folder.description}
      </Entry>
      {folder.root && <Badge color="gray">Root</Badge>}
    </Group>
  ),
  Source: ({ source }) => source && <PlaceLink to={{ name: source }} />,
  Includes: ({ include }) => <Patterns of={include} otherwise="Everything" />,
  Excludes: ({ exclude }) => <Patterns of={exclude} otherwise="Nothing" />,
};

/** Those of one source, or all. */
export function VirtualFolders({ source }: { source?: string }): ReactNode {
  const { dialog, show, close } = useDialog();
  const query = useFolders();
  const folders = query.data?.filter((folder) => !source || folder.source === source) ?? [];
  const sources = folders
    .filter(({ root, permissions }) => root && permissions.includes("share"))
    .map(({ name }) => name);
  return (
    <Section
      title="Virtual folders"
      description="Parts of a source, on which roles are granted. They may overlap."
      action={
        <Group gap="xs">
          <ExportFindings
            listing="virtual_folders.list"
            request={{ name: source }}
            found={folders}
          />
          {sources.length > 0 && (
            <Button
              leftSection={<IconPlus size={16} />}
              onClick={() => show(<FolderDialog sources={sources} onClose={close} />)}
            >
              Add virtual folder
            </Button>
          )}
        </Group>
      }
    >
      <Loaded query={query}>
        {() =>
          folders.length === 0 ? (
            <Empty title="No virtual folders">Each source comes with its root one.</Empty>
          ) : (
            <ListTable
              label="Virtual folders"
              items={folders}
              keyOf={({ id }) => id}
              columns={COLUMNS}
            />
          )
        }
      </Loaded>
      {dialog}
    </Section>
  );
}
