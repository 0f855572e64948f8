import { Input, SimpleGrid, Stack, TagsInput, Textarea, TextInput } from "@mantine/core";
import { type ReactNode, useState } from "react";
import { useNavigate } from "react-router";
import type { Linked } from "../../api/catalog";
import { api } from "../../api/client";
import type { Body } from "../../api/types";
import { catalogAddress } from "../../ui/addresses";
import { FormDialog } from "../../ui/FormDialog";
import { MemberList } from "../MemberList";
import { PatternsInput } from "../PatternsInput";
import { ResourcePicker } from "../resources/ResourcePicker";
import { useNewName } from "../useNewName";

interface LinkedDialogProps {
  /** The one to change. With none, it makes one. */
  linked?: Linked;
  onClose: () => void;
}

export function LinkedDialog({ linked, onClose }: LinkedDialogProps): ReactNode {
  const navigate = useNavigate();
  const { name, collection, isUsable, fields } = useNewName(linked);
  // Only what was touched is sent, so that another person's change to the rest survives.
  const [changes, setChanges] = useState<Body<"linked.update">>({});
  const members = changes.member ?? linked?.member ?? [];
  const patterns = changes.pattern ?? linked?.pattern ?? [];

  async function save(): Promise<unknown> {
    const params = { path: { name } };
    if (linked) return api.PATCH("/linked-datasets/{name}", { params, body: changes });
    await api.POST("/linked-datasets", { body: { name, collection, ...changes } });
    return navigate(catalogAddress({ name }));
  }

  return (
    <FormDialog
      title={linked ? `Edit ${name}` : "Add a linked dataset"}
      action="Save"
      size="lg"
      disabled={!isUsable || members.length + patterns.length === 0}
      onSubmit={save}
      onClose={onClose}
    >
      {fields}
      <Input.Wrapper
        label="Members"
        labelElement="div"
        description="All must have the same fields."
      >
        <Stack gap={4} mt={5}>
          <MemberList
            labels={members}
            onRemove={(position) =>
              setChanges({ ...changes, member: members.toSpliced(position, 1) })
            }
          />
          <ResourcePicker
            label="Add a member"
            kinds={["file", "file_set", "table", "view"]}
            except={members}
            onPick={(address) => setChanges({ ...changes, member: [...members, address] })}
          />
        </Stack>
      </Input.Wrapper>
      <PatternsInput
        label="Patterns"
        description="One on each line, as FOLDER/PATTERN. All that match are members, now or later."
        initial={patterns}
        onChange={(pattern) => setChanges({ ...changes, pattern })}
      />
      <SimpleGrid cols={{ base: 1, xs: 2 }}>
        <TextInput
          label="Alias"
          value={changes.alias ?? linked?.alias ?? ""}
          onChange={({ target }) => setChanges({ ...changes, alias: target.value })}
        />
        <TagsInput
          label="Tags"
          placeholder="Type, then Enter"
          value={changes.tags ?? linked?.tags ?? []}
          onChange={(tags) => setChanges({ ...changes, tags })}
        />
      </SimpleGrid>
      <Textarea
        label="Description"
        value={changes.description ?? linked?.description ?? ""}
        onChange={({ target }) => setChanges({ ...changes, description: target.value })}
      />
    </FormDialog>
  );
}
