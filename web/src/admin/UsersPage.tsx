import { ActionIcon, Badge, Button, Menu, TextInput } from "@mantine/core";
import { IconDots, IconSearch, IconUserPlus } from "@tabler/icons-react";
import { useQuery } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { allPages, answer, api } from "../api/client";
import { useMe } from "../api/me";
import { RowButton, Titled } from "../lists/cells";
import { ListTable } from "../lists/ListTable";
import { useDialog } from "../lists/useDialog";
import { Tags } from "../ui/badges";
import { ConfirmDialog } from "../ui/ConfirmDialog";
import { formatTime, sentenceCase } from "../ui/format";
import { PageHeader } from "../ui/PageHeader";
import { Empty, Loaded } from "../ui/states";
import { SecretDialog } from "./SecretDialog";
import { type User, UserDialog } from "./UserDialog";

const STATUS_COLOURS = { active: "teal", invited: "yellow", disabled: "gray" };

interface UserActionProps {
  user: User;
  onClose: () => void;
}

function InviteDialog(props: UserActionProps & { onInvited: (user: User) => void }): ReactNode {
  const { user, onInvited, onClose } = props;
  const params = { path: { name: user.name } };
  return (
    <ConfirmDialog
      title={`Make a new link for ${user.name}?`}
      action="Make link"
      onClose={onClose}
      onSubmit={async () =>
        onInvited(await answer(api.POST("/users/{name}/invitation", { params })))
      }
    >
      Whoever opens it chooses a new password for {user.name}. Any earlier link stops working.
    </ConfirmDialog>
  );
}

function DisableDialog({ user: { name, status }, onClose }: UserActionProps): ReactNode {
  const disabled = status !== "disabled";
  const action = disabled ? "Disable" : "Enable";
  return (
    <ConfirmDialog
      title={`${action} ${name}?`}
      action={action}
      danger={disabled}
      onClose={onClose}
      onSubmit={() =>
        api.PATCH("/users/{name}", { params: { path: { name } }, body: { disabled } })
      }
    >
      {disabled
        ? "They are signed out, and their keys and links stop working. What they made stays."
        : "They can sign in again, and their keys work again."}
    </ConfirmDialog>
  );
}

export function UsersPage(): ReactNode {
  const me = useMe();
  const { dialog, show, close } = useDialog();
  const [invited, setInvited] = useState<User>();
  const [search, setSearch] = useState("");
  const query = useQuery({
    queryKey: ["users"],
    queryFn: () =>
      allPages(
        (paging) => api.GET("/users", { params: { query: paging } }),
        (page) => page.users,
      ),
  });
  const found = (query.data ?? []).filter(({ name, display_name, email }) =>
    `${name} ${display_name} ${email}`.toLowerCase().includes(search.trim().toLowerCase()),
  );
  const inviting = { onInvited: setInvited, onClose: close };
  const actions = (user: User): ReactNode => (
    <>
      <RowButton onClick={() => show(<UserDialog user={user} {...inviting} />)}>Edit</RowButton>
      <Menu position="bottom-end">
        <Menu.Target>
          <ActionIcon aria-label={`More for ${user.name}`}>
            <IconDots size={16} />
          </ActionIcon>
        </Menu.Target>
        <Menu.Dropdown>
          {user.status !== "disabled" && (
            <Menu.Item onClick={() => show(<InviteDialog user={user} {...inviting} />)}>
              {user.status === "invited" ? "New invitation link" : "Link to reset the password"}
            </Menu.Item>
          )}
          {user.name !== me.name && (
            <Menu.Item onClick={() => show(<DisableDialog user={user} onClose={close} />)}>
              {user.status === "disabled" ? "Enable" : "Disable"}
            </Menu.Item>
          )}
        </Menu.Dropdown>
      </Menu>
    </>
  );
  return (
    <>
      <PageHeader title="Users" description="Everyone who can sign in, or has been invited to.">
        <TextInput
          type="search"
          aria-label="Find a user"
          placeholder="Find a user"
          leftSection={<IconSearch size={15} aria-hidden />}
          value={search}
          onChange={(event) => setSearch(event.currentTarget.value)}
        />
        <Button
          leftSection={<IconUserPlus size={16} aria-hidden />}
          onClick={() => show(<UserDialog {...inviting} />)}
        >
          Add user
        </Button>
      </PageHeader>
      <Loaded query={query}>
        {() =>
          found.length === 0 ? (
            <Empty title="No user matches" icon={IconSearch} />
          ) : (
            <ListTable
              label="Users"
              items={found}
              keyOf={({ name }) => name}
              columns={{
                User: ({ name, display_name, email }) => (
                  <Titled title={name}>{[display_name, email].filter(Boolean).join(" · ")}</Titled>
                ),
                Status: ({ status }) => (
                  <Badge color={STATUS_COLOURS[status]} miw="max-content">
                    {sentenceCase(status)}
                  </Badge>
                ),
                "Workspace role": ({ role }) => role || "None",
                Groups: ({ groups }) => <Tags tags={groups} />,
                Attributes: ({ attributes }) => (
                  <Tags tags={Object.entries(attributes).map((pair) => pair.join(" = "))} />
                ),
              }}
              actions={actions}
            />
          )
        }
      </Loaded>
      {dialog}
      {invited?.invitation && (
        <SecretDialog
          title={`Send this link to ${invited.name}`}
          label="Invitation link"
          secret={invited.invitation.link}
          onClose={() => setInvited(undefined)}
        >
          With it they choose a password. It works once, until{" "}
          {formatTime(invited.invitation.expires_at)}.
        </SecretDialog>
      )}
    </>
  );
}
