import { Anchor, Badge, Button, Group, Stack, Textarea, TextInput } from "@mantine/core";
import { IconPlus } from "@tabler/icons-react";
import { type ReactNode, useState } from "react";
import { Link } from "react-router";
import { api } from "../../api/client";
import { useMe } from "../../api/me";
import { RowButton } from "../../lists/cells";
import { ExportFindings } from "../../lists/ExportFindings";
import { ListTable } from "../../lists/ListTable";
import { Section } from "../../lists/Section";
import { useDialog } from "../../lists/useDialog";
import { ConfirmDialog } from "../../ui/ConfirmDialog";
import { FormDialog } from "../../ui/FormDialog";
import { Loaded } from "../../ui/states";
import { TagMasks } from "./TagMasks";
import { type Term, useGlossary } from "./useTags";

const COLUMNS: Record<string, (term: Term) => ReactNode> = {
  Tag: ({ tag, built_in }) => (
    <Group gap="xs">
      <Anchor
        component={Link}
        to={`/catalog/tags?${new URLSearchParams({ state: "accepted", tag })}`}
        inherit
        fw={500}
      >
        {tag}
      </Anchor>
      {built_in && <Badge color="gray">Found by pattern</Badge>}
    </Group>
  ),
  Meaning: ({ description }) => description,
};

function TermDialog({ term, onClose }: { term?: Term; onClose: () => void }): ReactNode {
  const [tag, setTag] = useState(term?.tag ?? "");
  const [description, setDescription] = useState(term?.description ?? "");
  const params = { path: { tag: tag.trim() } };
  return (
    <FormDialog
      title={term ? `Describe ${term.tag}` : "Add a tag"}
      action="Save tag"
      disabled={tag.trim() === ""}
      onSubmit={() => api.PUT("/tags/{tag}", { params, body: { description } })}
      onClose={onClose}
    >
      {!term && (
        <TextInput
          label="Tag"
          data-autofocus
          value={tag}
          onChange={({ target }) => setTag(target.value)}
        />
      )}
      <Textarea
        label="Meaning"
        rows={3}
        value={description}
        onChange={({ target }) => setDescription(target.value)}
      />
    </FormDialog>
  );
}

export function Glossary(): ReactNode {
  const { dialog, show, close } = useDialog();
  const query = useGlossary();
  const mayEdit = useMe().permissions.includes("curate");
  const edit = (term?: Term): void => show(<TermDialog term={term} onClose={close} />);
  const remove = ({ tag }: Term): void =>
    show(
      <ConfirmDialog
        title={`Delete the tag ${tag}?`}
        action="Delete"
        danger
        onClose={close}
        onSubmit={() => api.DELETE("/tags/{tag}", { params: { path: { tag } } })}
      >
        It comes off every resource and field that has it.
      </ConfirmDialog>,
    );
  const actions = (term: Term): ReactNode => (
    <>
      {!term.built_in && <RowButton onClick={() => remove(term)}>Delete</RowButton>}
      <RowButton onClick={() => edit(term)}>Edit</RowButton>
    </>
  );
  return (
    <Stack gap="xl">
      <Section
        title="Glossary"
        description="The tags that resources, fields and datasets' columns may be given."
        action={
          <Group gap="xs">
            <ExportFindings listing="tags.list" found={query.data ?? []} />
            {mayEdit && (
              <Button leftSection={<IconPlus size={16} />} onClick={() => edit()}>
                Add tag
              </Button>
            )}
          </Group>
        }
      >
        <Loaded query={query}>
          {(terms) => (
            <ListTable
              label="Glossary"
              items={terms}
              keyOf={({ tag }) => tag}
              columns={COLUMNS}
              actions={mayEdit ? actions : undefined}
            />
          )}
        </Loaded>
        {dialog}
      </Section>
      <TagMasks />
    </Stack>
  );
}
