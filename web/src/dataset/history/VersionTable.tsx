import { ActionIcon, Badge, Group, Menu, Text } from "@mantine/core";
import { IconDots, IconGitCompare, IconRestore, IconTag } from "@tabler/icons-react";
import type { ComponentProps, ReactNode } from "react";
import type { Dataset, Schemas } from "../../api/types";
import { useTakesWrites } from "../../feeds/feed";
import { Aside, RowButton, When } from "../../lists/cells";
import { ListTable } from "../../lists/ListTable";
import { useDialog } from "../../lists/useDialog";
import { formatCount, sentenceCase } from "../../ui/format";
import { Locked } from "../../ui/Permitted";
import { NameDialog, RestoreDialog } from "./versionDialogs";

export type Version = Schemas["VersionsListAnswer"]["versions"][number];

const EXPIRED = "Its files were given up to save room, so it no longer opens.";

function describe({ action, mode, restored_from }: Version): string {
  if (action === "load") return sentenceCase(mode);
  if (action === "restore") return `Restore of version ${restored_from}`;
  if (action === "derive") return "Build";
  if (action === "external") return "Made by another engine";
  return action === "fill" ? "Sample rows" : sentenceCase(action);
}

function describeFiles({ files: [first, ...others] }: Version): string | undefined {
  return others.length > 0 ? `${first?.name} and ${formatCount(others.length)} more` : first?.name;
}

function count(rows: Version["total"]): ReactNode {
  return (
    <Text span inherit c={rows === 0 ? "dimmed" : undefined}>
      {formatCount(rows)}
    </Text>
  );
}

const COUNTS: Record<string, (version: Version) => ReactNode> = {
  Added: ({ added }) => count(added),
  Updated: ({ updated }) => count(updated),
  Removed: ({ removed }) => count(removed),
  Total: ({ total }) => count(total),
};

interface VersionTableProps extends Pick<ComponentProps<typeof ListTable>, "more"> {
  dataset: Dataset;
  /** Newest first. */
  versions: Version[];
  onPreview: (version: number) => void;
  onCompare: (version: number) => void;
}

export function VersionTable(props: VersionTableProps): ReactNode {
  const { dataset, versions, more, onPreview, onCompare } = props;
  const { dialog, show, close } = useDialog();
  const takesWrites = useTakesWrites(dataset);
  const latest = versions[0]?.version;
  // Under a row filter the server withholds the counts, by giving 0 for each.
  const hasCounts = !dataset.restricted || versions.some(({ total }) => total !== 0);

  const actions = ({ version, expired }: Version): ReactNode => {
    const subject = { name: dataset.name, version, onClose: close };
    return (
      <>
        <Locked reason={expired && EXPIRED}>
          <RowButton aria-label={`Preview version ${version}`} onClick={() => onPreview(version)}>
            Preview
          </RowButton>
        </Locked>
        <Menu position="bottom-end">
          <Menu.Target>
            <ActionIcon aria-label={`More for version ${version}`} disabled={expired}>
              <IconDots size={16} />
            </ActionIcon>
          </Menu.Target>
          <Menu.Dropdown>
            <Menu.Item
              leftSection={<IconGitCompare size={15} />}
              onClick={() => onCompare(version)}
            >
              Show its changes
            </Menu.Item>
            {dataset.permissions.includes("write") && (
              <>
                <Menu.Item
                  leftSection={<IconTag size={15} />}
                  onClick={() => show(<NameDialog {...subject} />)}
                >
                  Name
                </Menu.Item>
                {version !== latest && takesWrites && (
                  <Menu.Item
                    leftSection={<IconRestore size={15} />}
                    onClick={() => show(<RestoreDialog {...subject} latest={latest} />)}
                  >
                    Restore
                  </Menu.Item>
                )}
              </>
            )}
          </Menu.Dropdown>
        </Menu>
      </>
    );
  };

  return (
    <>
      <ListTable
        label="Versions"
        items={versions}
        more={more}
        keyOf={({ version }) => version}
        numbers={Object.keys(COUNTS)}
        columns={{
          Version: ({ version, names, expired, erased }) => (
            <Group gap={6}>
              <b>{version}</b>
              {version === latest && <Badge miw="max-content">Latest</Badge>}
              {expired && <Badge color="gray">Expired</Badge>}
              {!!erased && (
                <Badge color="red" miw="max-content">
                  {formatCount(erased)} erased
                </Badge>
              )}
              {names.map((name) => (
                <Badge key={name} variant="default" leftSection={<IconTag size={12} aria-hidden />}>
                  {name}
                </Badge>
              ))}
            </Group>
          ),
          Change: (version) => (
            <>
              {describe(version)}
              <Aside>{describeFiles(version)}</Aside>
            </>
          ),
          When: ({ committed_at, author }) => <When at={committed_at} by={author} />,
          ...(hasCounts && COUNTS),
        }}
        actions={actions}
      />
      {!hasCounts && <Aside>A data policy hides some rows from you, so counts are left out.</Aside>}
      {dialog}
    </>
  );
}
