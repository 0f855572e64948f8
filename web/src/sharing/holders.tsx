// The users and groups that grants and policies are for.
import { Badge, Group, Select } from "@mantine/core";
import { IconUser, IconUsersGroup } from "@tabler/icons-react";
import { useQuery, type UseQueryResult } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { answer, api } from "../api/client";
import type { Schemas } from "../api/types";

/** Has one of the two. */
export interface Holder {
  user?: string;
  group?: string;
}

/** Just the holder, of a grant or a policy. */
export function holderOf({ user, group }: Holder): Holder {
  return user ? { user } : { group };
}

export function nameOfHolder({ user, group }: Holder): string {
  return user ?? `the group ${group}`;
}

/** A user and a group may have the same name. */
export function keyOfHolder({ user, group }: Holder): string {
  return user ? `user:${user}` : `group:${group}`;
}

export function HolderLabel({ holder: { user, group } }: { holder: Holder }): ReactNode {
  const Picture = user ? IconUser : IconUsersGroup;
  return (
    <Group gap={8} wrap="nowrap" fw={500}>
      <Picture size={16} color="var(--mantine-color-dimmed)" style={{ flex: "none" }} aria-hidden />
      {user ?? group}
      {!user && (
        <Badge color="gray" miw="fit-content">
          Group
        </Badge>
      )}
    </Group>
  );
}

export function useDirectory(): UseQueryResult<Schemas["UsersDirectoryAnswer"]> {
  return useQuery({ queryKey: ["directory"], queryFn: () => answer(api.GET("/directory")) });
}

interface HolderSelectProps {
  value?: Holder;
  onChange: (holder?: Holder) => void;
  except?: Holder[];
}

export function HolderSelect({ value, onChange, except = [] }: HolderSelectProps): ReactNode {
  const { data, error } = useDirectory();
  const excluded = new Set(except.map(keyOfHolder));
  const choices = (kind: keyof Holder, names: string[] = []) =>
    names
      .map((label) => ({ label, value: keyOfHolder({ [kind]: label }) }))
      .filter((choice) => !excluded.has(choice.value));
  return (
    <Select
      label="User or group"
      placeholder="Search by name"
      searchable
      data-autofocus
      limit={100}
      nothingFoundMessage="Nobody to choose. An admin adds users and groups."
      error={error?.message}
      data={[
        { group: "Groups", items: choices("group", data?.groups) },
        { group: "Users", items: choices("user", data?.users) },
      ]}
      value={value ? keyOfHolder(value) : null}
      onChange={(key) => {
        const [kind, name] = key?.split(":") ?? [];
        onChange(kind ? { [kind]: name } : undefined);
      }}
    />
  );
}
