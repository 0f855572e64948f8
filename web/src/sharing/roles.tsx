import { Select, type SelectProps } from "@mantine/core";
import { useQuery, type UseQueryResult } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { answer, api } from "../api/client";
import { useMe } from "../api/me";
import type { Permission, Schemas } from "../api/types";

export type Role = Schemas["RolesListAnswer"]["roles"][number];

export const PERMISSION_WORDS: Record<Permission, string> = {
  read: "See, query and export data",
  write: "Load, edit and restore data",
  create: "Create datasets and folders",
  propose: "Propose changes of structure",
  approve: "Approve or reject proposals",
  maintain: "Verify, compact and drop old versions",
  remove: "Trash, bring back and purge",
  describe: "Edit aliases, descriptions and tags",
  share: "Give and take roles",
  restrict: "Set data policies",
  connect: "Add and use named connections",
  curate: "Tag data, link resources and keep the glossary",
  administer: "Manage users, groups and roles; read the audit log",
  own: "Make and change owners",
};

export function useRoles(): UseQueryResult<Role[]> {
  return useQuery({
    queryKey: ["roles"],
    queryFn: async () => (await answer(api.GET("/roles"))).roles,
  });
}

interface RoleSelectProps extends SelectProps {
  /** What the user holds on a dataset or a collection. Without it, the role is on the workspace. */
  heldThere?: Permission[];
}

/** Nobody gives more than they hold, so the roles that have more cannot be chosen. */
export function RoleSelect({ heldThere, ...select }: RoleSelectProps): ReactNode {
  const { data: roles = [], error } = useRoles();
  const held = new Set([
    ...useMe().permissions,
    ...(heldThere ? [...heldThere, "administer", "own"] : []),
  ]);
  return (
    <Select
      label="Role"
      error={error?.message}
      inputWrapperOrder={["label", "input", "description", "error"]}
      description={roles.find(({ name }) => name === select.value)?.description}
      data={roles.map(({ name, permissions = [] }) =>
        permissions.every((permission) => held.has(permission))
          ? { value: name, label: name }
          : { value: name, label: `${name} (more than you hold)`, disabled: true },
      )}
      {...select}
    />
  );
}
