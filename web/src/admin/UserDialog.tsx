import { Input, TextInput } from "@mantine/core";
import { type ReactNode, useState } from "react";
import { answer, api } from "../api/client";
import { refuse } from "../api/error";
import type { Schemas } from "../api/types";
import { RoleSelect } from "../sharing/roles";
import { RuleList } from "../structure/RuleList";
import { FormDialog } from "../ui/FormDialog";

export type User = Schemas["UsersListAnswer"]["users"][number];

interface Attribute {
  name: string;
  value: string;
}

/** As the server takes them: an empty value removes one that the user had. */
function attributeChanges(user: User | undefined, rows: Attribute[]): Record<string, string> {
  const given = rows.filter(({ name, value }) => name || value);
  const repeated = given.find(({ name }, at) => given.findIndex((row) => row.name === name) < at);
  if (repeated) {
    throw refuse("bad_name", `Two attributes are called ${repeated.name}.`, "Remove one of them.");
  }
  return Object.fromEntries([
    ...Object.keys(user?.attributes ?? {}).map((name) => [name, ""] as const),
    ...given.map(({ name, value }) => [name, value] as const),
  ]);
}

interface UserDialogProps {
  /** The one to change. With none, it adds one. */
  user?: User;
  onInvited: (user: User) => void;
  onClose: () => void;
}

export function UserDialog({ user, onInvited, onClose }: UserDialogProps): ReactNode {
  const [name, setName] = useState(user?.name ?? "");
  const [displayName, setDisplayName] = useState(user?.display_name ?? "");
  const [email, setEmail] = useState(user?.email ?? "");
  const [role, setRole] = useState(user?.role || null);
  const [attributes, setAttributes] = useState(() =>
    Object.entries(user?.attributes ?? {}).map(([name, value]) => ({ name, value })),
  );
  const save = async (): Promise<void> => {
    const body = {
      display_name: displayName,
      email,
      attribute: attributeChanges(user, attributes),
    };
    if (!user) {
      const added = api.POST("/users", { body: { ...body, name, role: role ?? undefined } });
      return onInvited(await answer(added));
    }
    await api.PATCH("/users/{name}", { params: { path: { name } }, body });
    if ((role ?? "") === user.role) return;
    await (role
      ? api.PUT("/grants", { body: { user: name, role } })
      : api.DELETE("/grants", { params: { query: { user: name } } }));
  };
  return (
    <FormDialog
      title={user ? `Edit ${name}` : "Add a user"}
      action={user ? "Save" : "Add and invite"}
      disabled={!name}
      onSubmit={save}
      onClose={onClose}
    >
      {!user && (
        <TextInput
          label="User name"
          description="What they sign in with. It cannot be changed."
          data-autofocus
          value={name}
          onChange={(event) => setName(event.currentTarget.value.trim())}
        />
      )}
      <TextInput
        label="Display name"
        value={displayName}
        onChange={(event) => setDisplayName(event.currentTarget.value)}
      />
      <TextInput
        label="Email"
        description="Single sign-on finds them by this. No mail is sent."
        type="email"
        value={email}
        onChange={(event) => setEmail(event.currentTarget.value)}
      />
      <RoleSelect
        label="Role on the workspace"
        placeholder="None: only what is shared with them"
        clearable
        clearButtonProps={{ "aria-label": "No role" }}
        value={role}
        onChange={setRole}
      />
      <Input.Wrapper label="Attributes" labelElement="div">
        <RuleList<Attribute>
          noun="attribute"
          description="A policy's row filter can use the attribute region as $region."
          rules={attributes}
          blank={{ name: "", value: "" }}
          onChange={setAttributes}
        >
          {(attribute, set, called) =>
            (["name", "value"] as const).map((part) => (
              <TextInput
                key={part}
                size="xs"
                flex={1}
                aria-label={`The ${part} of ${called}`}
                placeholder={part}
                value={attribute[part]}
                onChange={(event) => set({ [part]: event.currentTarget.value })}
              />
            ))
          }
        </RuleList>
      </Input.Wrapper>
    </FormDialog>
  );
}
