import { Button, MultiSelect, Text, TextInput } from "@mantine/core";
import { IconPlus, IconUsersGroup } from "@tabler/icons-react";
import { useQuery } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { allPages, api } from "../api/client";
import type { Schemas } from "../api/types";
import { RowButton, Titled } from "../lists/cells";
import { ListTable } from "../lists/ListTable";
import { useDialog } from "../lists/useDialog";
import { useDirectory } from "../sharing/holders";
import { ConfirmDialog } from "../ui/ConfirmDialog";
import { FormDialog } from "../ui/FormDialog";
import { PageHeader } from "../ui/PageHeader";
import { Empty, Loaded } from "../ui/states";

type Team = Schemas["GroupsListAnswer"]["groups"][number];

function GroupDialog({ group, onClose }: { group?: Team; onClose: () => void }): ReactNode {
  const before = group?.members ?? [];
  const [name, setName] = useState(group?.name ?? "");
  const [description, setDescription] = useState(group?.description ?? "");
  const [members, setMembers] = useState(before);
  const directory = useDirectory();
  const save = (): Promise<unknown> => {
    if (!group) return api.POST("/groups", { body: { name, description, members } });
    const add = members.filter((member) => !before.includes(member));
    const remove = before.filter((member) => !members.includes(member));
    return api.PATCH("/groups/{name}", {
      params: { path: { name } },
      body: { description, add, remove },
    });
  };
  return (
    <FormDialog
      title={group ? `Edit ${name}` : "Add a group"}
      action={group ? "Save" : "Add group"}
      disabled={!name}
      onSubmit={save}
      onClose={onClose}
    >
      {!group && (
        <TextInput
          label="Name"
          data-autofocus
          value={name}
          onChange={(event) => setName(event.currentTarget.value.trim())}
        />
      )}
      <MultiSelect
        label="Members"
        placeholder="Search by name"
        searchable
        hidePickedOptions
        limit={100}
        error={directory.error?.message}
        data={[...new Set([...before, ...(directory.data?.users ?? [])])]}
        value={members}
        onChange={setMembers}
      />
      <TextInput
        label="Description"
        value={description}
        onChange={(event) => setDescription(event.currentTarget.value)}
      />
    </FormDialog>
  );
}

export function GroupsPage(): ReactNode {
  const { dialog, show, close } = useDialog();
  const query = useQuery({
    queryKey: ["groups"],
    queryFn: () =>
      allPages(
        (paging) => api.GET("/groups", { params: { query: paging } }),
        (page) => page.groups,
      ),
  });
  const edit = (group?: Team): void => show(<GroupDialog group={group} onClose={close} />);
  const remove = ({ name }: Team): void =>
    show(
      <ConfirmDialog
        title={`Delete the group ${name}?`}
        action="Delete"
        danger
        onClose={close}
        onSubmit={() => api.DELETE("/groups/{name}", { params: { path: { name } } })}
      >
        Its members lose the roles that it gave them. Its data policies end too, so members who have
        a role of their own may see more than they do now.
      </ConfirmDialog>,
    );
  return (
    <>
      <PageHeader title="Groups" description="A group's roles and policies hold for its members.">
        <Button leftSection={<IconPlus size={16} aria-hidden />} onClick={() => edit()}>
          Add group
        </Button>
      </PageHeader>
      <Loaded query={query}>
        {(groups) =>
          groups.length === 0 ? (
            <Empty title="No groups" icon={IconUsersGroup}>
              Add one for a team, and share with all of it at once.
            </Empty>
          ) : (
            <ListTable
              label="Groups"
              items={groups}
              keyOf={({ name }) => name}
              columns={{
                Group: ({ name, description }) => <Titled title={name}>{description}</Titled>,
                Members: ({ members }) => (
                  <Text inherit lineClamp={3}>
                    {members.join(", ") || "None"}
                  </Text>
                ),
                "Workspace role": ({ role }) => role || "None",
              }}
              actions={(group) => (
                <>
                  <RowButton onClick={() => edit(group)}>Edit</RowButton>
                  <RowButton onClick={() => remove(group)}>Delete</RowButton>
                </>
              )}
            />
          )
        }
      </Loaded>
      {dialog}
    </>
  );
}
