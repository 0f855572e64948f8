import { ActionIcon, Box, Group, Text, Tooltip, UnstyledButton } from "@mantine/core";
import {
  type Icon,
  IconChevronDown,
  IconChevronRight,
  IconFolder,
  IconPlus,
  IconStack2,
} from "@tabler/icons-react";
import { type ReactNode, useMemo, useState } from "react";
import { Link } from "react-router";
import { useMe } from "../api/me";
import type { Collection } from "../api/types";
import { collectionAddress } from "../ui/addresses";
import { useFileDrop } from "../ui/useFileDrop";
import classes from "./browse.module.css";
import { byParent } from "./tree";

interface NodeProps {
  label: string;
  icon: Icon;
  address: string;
  isCurrent: boolean;
  depth: number;
  /** The button that unfolds it. */
  children?: ReactNode;
  onFiles?: (files: File[]) => void;
}

function Node(props: NodeProps): ReactNode {
  const { label, icon: Picture, address, isCurrent, depth, children, onFiles } = props;
  return (
    <Box className={classes.node} style={{ "--depth": depth }} {...useFileDrop(onFiles)}>
      <Box w={24} h={24} flex="none">
        {children}
      </Box>
      <UnstyledButton component={Link} to={address} aria-current={isCurrent ? "page" : undefined}>
        <Picture size={16} stroke={1.6} aria-hidden />
        <Text span inherit truncate title={label}>
          {label}
        </Text>
      </UnstyledButton>
    </Box>
  );
}

interface CollectionTreeProps {
  collections: Collection[];
  /** Down to the one that is shown. */
  trail: Collection[];
  onNewCollection: () => void;
  onFiles: (files: File[], place?: Collection) => void;
}

export function CollectionTree(props: CollectionTreeProps): ReactNode {
  const { collections, trail, onNewCollection, onFiles } = props;
  const mayCreate = useMe().permissions.includes("create");
  const children = useMemo(() => byParent(collections), [collections]);
  const noDrop = useFileDrop();
  const [unfolded, setUnfolded] = useState<Record<string, boolean>>({});

  function branch(collection: Collection, depth: number): ReactNode {
    const { id, name, permissions } = collection;
    const folders = children.get(id);
    const isOpen = unfolded[id] ?? trail.includes(collection);
    return (
      <li key={id}>
        <Node
          label={name}
          icon={IconFolder}
          address={collectionAddress(id)}
          isCurrent={collection === trail.at(-1)}
          depth={depth}
          onFiles={permissions.includes("create") ? (all) => onFiles(all, collection) : undefined}
        >
          {folders && (
            <ActionIcon
              size={24}
              aria-label={`Folders in ${name}`}
              aria-expanded={isOpen}
              onClick={() => setUnfolded({ ...unfolded, [id]: !isOpen })}
            >
              {isOpen ? <IconChevronDown size={14} /> : <IconChevronRight size={14} />}
            </ActionIcon>
          )}
        </Node>
        {folders && isOpen && <ul>{folders.map((folder) => branch(folder, depth + 1))}</ul>}
      </li>
    );
  }

  return (
    <nav aria-label="Collections" className={classes.side} {...noDrop}>
      <Node
        label="All datasets"
        icon={IconStack2}
        address={collectionAddress()}
        isCurrent={trail.length === 0}
        depth={0}
        onFiles={mayCreate ? onFiles : undefined}
      />
      <Group justify="space-between" mt="md" mb={4} pl={10} h={24}>
        <Text size="xs" fw={600} c="dimmed">
          Collections
        </Text>
        {mayCreate && (
          <Tooltip label="New collection">
            <ActionIcon size={24} aria-label="New collection" onClick={onNewCollection}>
              <IconPlus size={15} />
            </ActionIcon>
          </Tooltip>
        )}
      </Group>
      <ul>{children.get("")?.map((collection) => branch(collection, 0))}</ul>
      {collections.length === 0 && (
        <Text size="xs" c="dimmed" px={10}>
          None yet. A collection keeps datasets together, and shares them as one.
        </Text>
      )}
    </nav>
  );
}
