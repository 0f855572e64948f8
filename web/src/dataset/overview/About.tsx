import { Button, Group, Stack, TagsInput, Text, Textarea, TextInput } from "@mantine/core";
import { IconPencil } from "@tabler/icons-react";
import { type ReactNode, useState } from "react";
import { answer, api } from "../../api/client";
import type { Body } from "../../api/types";
import { useWrite } from "../../api/useWrite";
import type { Item } from "../../browse/items";
import { Tags } from "../../ui/badges";
import { kindLabel } from "../../ui/kinds";
import { ErrorState } from "../../ui/states";
import { Suggest } from "../../ui/Suggest";
import { holdsRows } from "../kinds";
import { Fact, Facts, Panel } from "./Panel";

const KINDS: Record<string, string> = {
  delta: "Table (delta)",
  kafka: "Kafka topic (kafka)",
  rest: "REST API (rest)",
  object: "Files (object)",
  code: "Code",
  derived: "Derived dataset",
  view: "View",
  metric: "Metric",
};

type Described = Pick<Item, "name" | "alias" | "description" | "tags" | "permissions"> & {
  kind: string;
};

const NONE = (
  <Text span inherit c="dimmed">
    None
  </Text>
);

function MetadataForm({
  dataset,
  onClose,
}: {
  dataset: Described;
  onClose: () => void;
}): ReactNode {
  // Only what was touched is sent, so that another person's change to the rest survives.
  const [changes, setChanges] = useState<Body<"metadata.update">>({});
  const params = { path: { name: dataset.name } };
  const save = useWrite(() => answer(api.PATCH("/datasets/{name}", { params, body: changes })));
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        save.mutate(undefined, { onSuccess: onClose });
      }}
    >
      <Stack gap="xs">
        <TextInput
          label="Alias"
          description={`A name for people. In SQL it stays ${dataset.name}.`}
          // eslint-disable-next-line jsx-a11y/no-autofocus -- the button that had focus is gone
          autoFocus
          value={changes.alias ?? dataset.alias}
          onChange={({ target }) => setChanges({ ...changes, alias: target.value })}
        />
        <Textarea
          label="Description"
          rows={4}
          resize="vertical"
          value={changes.description ?? dataset.description}
          onChange={({ target }) => setChanges({ ...changes, description: target.value })}
        />
        <TagsInput
          label="Tags"
          placeholder="Type, then Enter"
          value={changes.tags ?? dataset.tags}
          onChange={(tags) => setChanges({ ...changes, tags })}
        />
        {holdsRows(dataset) && (
          <Suggest
            label="Suggest"
            ask={(rules) =>
              answer(
                api.POST("/datasets/{name}/label-suggestions", {
                  params,
                  body: { rules, skip_columns: true },
                }),
              )
            }
            onSuggested={({ alias, description, tags }) =>
              setChanges((old) => ({
                ...old,
                alias,
                ...(description && { description }),
                tags: [...new Set([...(old.tags ?? dataset.tags), ...tags])],
              }))
            }
          />
        )}
        <ErrorState error={save.error} />
        <Group justify="flex-end" gap="xs">
          <Button size="xs" variant="default" onClick={onClose}>
            Cancel
          </Button>
          <Button size="xs" type="submit" loading={save.isPending}>
            Save
          </Button>
        </Group>
      </Stack>
    </form>
  );
}

/** What people have said about the dataset, with an edit mode for those who may describe it. */
export function About({ dataset }: { dataset: Described }): ReactNode {
  // Once the form has been open, its closing gives the focus back to the button.
  const [isEditing, setEditing] = useState<boolean>();
  if (isEditing) {
    return (
      <Panel title="About">
        <MetadataForm dataset={dataset} onClose={() => setEditing(false)} />
      </Panel>
    );
  }
  const { name, kind, alias, description, tags, permissions } = dataset;
  const edit = permissions.includes("describe") && (
    <Button
      size="xs"
      variant="default"
      leftSection={<IconPencil size={15} />}
      // eslint-disable-next-line jsx-a11y/no-autofocus -- the form that had focus is gone
      autoFocus={isEditing === false}
      onClick={() => setEditing(true)}
    >
      Edit
    </Button>
  );
  return (
    <Panel title="About" action={edit}>
      <Facts>
        <Fact label="Name">{name}</Fact>
        <Fact label="Kind">{KINDS[kind] ?? kindLabel(kind)}</Fact>
        <Fact label="Alias">{alias || NONE}</Fact>
        <Fact label="Description">{description || NONE}</Fact>
        <Fact label="Tags">{tags.length > 0 ? <Tags tags={tags} /> : NONE}</Fact>
      </Facts>
    </Panel>
  );
}
