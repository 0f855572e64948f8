import { Button, Checkbox, Input, SimpleGrid, TextInput } from "@mantine/core";
import { IconPlus } from "@tabler/icons-react";
import { type ReactNode, useState } from "react";
import { api } from "../api/client";
import { useMe } from "../api/me";
import type { Permission } from "../api/types";
import { Aside, RowButton, Titled } from "../lists/cells";
import { ListTable } from "../lists/ListTable";
import { useDialog } from "../lists/useDialog";
import { PERMISSION_WORDS, type Role, useRoles } from "../sharing/roles";
import { Tags } from "../ui/badges";
import { ConfirmDialog } from "../ui/ConfirmDialog";
import { sentenceCase } from "../ui/format";
import { FormDialog } from "../ui/FormDialog";
import { PageHeader } from "../ui/PageHeader";
import { Permitted } from "../ui/Permitted";
import { Loaded } from "../ui/states";

/** Why a role must have this permission, if it must. */
function needFor(permission: Permission, chosen: Permission[]): string | undefined {
  if (permission === "read") return "Every role has it.";
  if (permission === "propose" && chosen.includes("approve")) return "Approve needs it.";
  if (permission === "write" && chosen.includes("create")) return "Create needs it.";
  return undefined;
}

function RoleDialog({ role, onClose }: { role?: Role; onClose: () => void }): ReactNode {
  const held = useMe().permissions;
  const [name, setName] = useState(role?.name ?? "");
  const [description, setDescription] = useState(role?.description ?? "");
  const [permissions, setPermissions] = useState(role?.permissions ?? []);
  // Saving under a name that is taken would replace that role.
  const isTaken = useRoles().data?.some((other) => !role && other.name === name.toLowerCase());
  const checkbox = (permission: Permission): ReactNode => {
    const need = needFor(permission, permissions);
    const lock = need ?? (held.includes(permission) ? "" : "You do not hold it yourself.");
    const others = permissions.filter((other) => other !== permission);
    return (
      <Checkbox
        key={permission}
        label={sentenceCase(permission)}
        description={`${PERMISSION_WORDS[permission]}. ${lock}`}
        disabled={!!lock}
        checked={!!need || permissions.includes(permission)}
        onChange={({ target }) => setPermissions(target.checked ? [...others, permission] : others)}
      />
    );
  };
  return (
    <FormDialog
      title={role ? `Edit ${name}` : "Add a role"}
      size="lg"
      action={role ? "Save" : "Add role"}
      disabled={!name || isTaken}
      onClose={onClose}
      onSubmit={() =>
        api.PUT("/roles/{name}", { params: { path: { name } }, body: { description, permissions } })
      }
    >
      {!role && (
        <TextInput
          label="Name"
          data-autofocus
          error={isTaken && "Another role has that name."}
          value={name}
          onChange={(event) => setName(event.currentTarget.value.trim())}
        />
      )}
      <TextInput
        label="Description"
        value={description}
        onChange={(event) => setDescription(event.currentTarget.value)}
      />
      <Input.Wrapper label="Permissions" labelElement="div">
        <SimpleGrid cols={{ base: 1, xs: 2 }} verticalSpacing="xs" mt={4}>
          {(Object.keys(PERMISSION_WORDS) as Permission[]).map(checkbox)}
        </SimpleGrid>
      </Input.Wrapper>
    </FormDialog>
  );
}

export function RolesPage(): ReactNode {
  const held = useMe().permissions;
  const { dialog, show, close } = useDialog();
  const edit = (role?: Role): void => show(<RoleDialog role={role} onClose={close} />);
  const remove = ({ name }: Role): void =>
    show(
      <ConfirmDialog
        title={`Delete the role ${name}?`}
        action="Delete"
        danger
        onClose={close}
        onSubmit={() => api.DELETE("/roles/{name}", { params: { path: { name } } })}
      >
        A role can be deleted only once nobody has it.
      </ConfirmDialog>,
    );
  const actions = (role: Role): ReactNode => {
    if (role.built_in) return <Aside>Built in</Aside>;
    return (
      held.includes("administer") && (
        <>
          <RowButton onClick={() => edit(role)}>Edit</RowButton>
          <RowButton onClick={() => remove(role)}>Delete</RowButton>
        </>
      )
    );
  };
  return (
    <>
      <PageHeader
        title="Roles"
        description="A role is a set of permissions, given on the workspace, a collection or a dataset."
      >
        <Permitted needs="administer" held={held}>
          <Button leftSection={<IconPlus size={16} aria-hidden />} onClick={() => edit()}>
            Add role
          </Button>
        </Permitted>
      </PageHeader>
      <Loaded query={useRoles()}>
        {(roles) => (
          <ListTable
            label="Roles"
            items={roles}
            keyOf={({ name }) => name}
            columns={{
              Role: ({ name, description }) => <Titled title={name}>{description}</Titled>,
              Permissions: ({ permissions }) => <Tags tags={permissions} />,
            }}
            actions={actions}
          />
        )}
      </Loaded>
      {dialog}
    </>
  );
}
