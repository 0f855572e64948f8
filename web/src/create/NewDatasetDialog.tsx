// Add item, Dataset: its kind and details, and then its structure.
import {
  Button,
  FileButton,
  Group,
  Stack,
  TagsInput,
  Text,
  Textarea,
  TextInput,
} from "@mantine/core";
import { useSetState } from "@mantine/hooks";
import { IconFileSearch } from "@tabler/icons-react";
import { type ReactNode, useState } from "react";
import { useNavigate } from "react-router";
import { answer, api } from "../api/client";
import type { Body, Collection } from "../api/types";
import { useWrite } from "../api/useWrite";
import { PlacePicker, TOP, usePlaces } from "../browse/PlacePicker";
import { isPlaceholder, PLACEHOLDER } from "../structure/draft";
import { StructureEditor } from "../structure/StructureEditor";
import { type StructureDraft, useStructureDraft } from "../structure/useStructureDraft";
import { datasetAddress } from "../ui/addresses";
import { Dialog } from "../ui/Dialog";
import { Locked } from "../ui/Permitted";
import { ErrorState } from "../ui/states";
import { InferFromFile } from "./InferFromFile";
import { type Kind, KindPicker } from "./KindPicker";
import { type DatasetName, NameInput, useDatasetName } from "./useDatasetName";

interface Details {
  kind: Kind;
  alias: string;
  description: string;
  tags: string[];
  collection: string;
}

interface DetailsStepProps {
  naming: DatasetName;
  details: Details;
  onChange: (change: Partial<Details>) => void;
  asksDestination: boolean;
  onEnter: () => void;
}

function DetailsStep(props: DetailsStepProps): ReactNode {
  const { naming, details, onChange, asksDestination, onEnter } = props;
  return (
    <>
      <KindPicker value={details.kind} onChange={(kind) => onChange({ kind })} />
      <NameInput
        naming={naming}
        label="Name"
        description="What SQL calls it: lowercase letters, digits and _. It cannot be changed later."
        data-autofocus
        onKeyDown={({ key }) => key === "Enter" && naming.isUsable && onEnter()}
      />
      <TextInput
        label="Alias"
        placeholder="A name for people, in any script"
        value={details.alias}
        onChange={({ target }) => onChange({ alias: target.value })}
      />
      <Textarea
        label="Description"
        value={details.description}
        onChange={({ target }) => onChange({ description: target.value })}
      />
      <Group grow align="flex-start">
        <TagsInput
          label="Tags"
          placeholder="Press Enter after each"
          value={details.tags}
          onChange={(tags) => onChange({ tags })}
        />
        {asksDestination && (
          <PlacePicker
            value={details.collection}
            onChange={(collection) => onChange({ collection })}
          />
        )}
      </Group>
    </>
  );
}

function StructureStep({ editing, name }: { editing: StructureDraft; name: string }): ReactNode {
  const [file, setFile] = useState<File | null>(null);
  return (
    <>
      {file && (
        <InferFromFile
          key={`${file.lastModified} ${file.name}`}
          file={file}
          name={name}
          onInferred={editing.reset}
        />
      )}
      <StructureEditor editing={editing} name={name}>
        <FileButton onChange={setFile} inputProps={{ "aria-label": "File to infer from" }}>
          {(props) => (
            <Button
              {...props}
              size="xs"
              variant="default"
              leftSection={<IconFileSearch size={15} />}
            >
              Infer from a file
            </Button>
          )}
        </FileButton>
      </StructureEditor>
    </>
  );
}

interface NewDatasetDialogProps {
  /** Without it, the person chooses. */
  place?: Collection;
  onClose: () => void;
}

export default function NewDatasetDialog({ place, onClose }: NewDatasetDialogProps): ReactNode {
  const navigate = useNavigate();
  const [firstPlace] = usePlaces();
  const naming = useDatasetName();
  const editing = useStructureDraft(PLACEHOLDER);
  const [atStructure, setAtStructure] = useState(false);
  const [details, changeDetails] = useSetState<Details>({
    kind: "delta",
    alias: "",
    description: "",
    tags: [],
    collection: place?.id ?? firstPlace?.value ?? TOP,
  });
  const { name } = naming;
  const { kind } = details;
  const create = useWrite(
    (structure: Body<"datasets.create">["structure"]) =>
      answer(api.POST("/datasets", { body: { ...details, name, structure } })),
    async () => {
      await navigate(datasetAddress({ name, kind }, "data"));
      onClose();
    },
  );

  const keepsPlaceholder = isPlaceholder(editing.structure);
  const hasNextStep = kind === "delta" && !atStructure;
  const fault = atStructure ? editing.fault : !naming.isUsable && "It needs a usable name.";
  const creation =
    atStructure && keepsPlaceholder ? "Create with the placeholder column" : "Create dataset";

  function proceed(): void {
    if (hasNextStep) setAtStructure(true);
    else if (!create.isPending) create.mutate(atStructure ? editing.structure : undefined);
  }

  return (
    <Dialog
      title={
        atStructure ? `The structure of ${name}` : `New dataset${place ? ` in ${place.name}` : ""}`
      }
      size={atStructure ? 1040 : "lg"}
      closeOnClickOutside={false}
      onClose={onClose}
    >
      <Stack gap="sm">
        {atStructure ? (
          <StructureStep editing={editing} name={name} />
        ) : (
          <DetailsStep
            naming={naming}
            details={details}
            onChange={changeDetails}
            asksDestination={!place}
            onEnter={proceed}
          />
        )}
        <ErrorState error={create.error} />
        <Group justify="flex-end" gap="xs" mt="xs">
          {atStructure && keepsPlaceholder && (
            <Text size="sm" c="dimmed" flex={1}>
              Leave the placeholder, and the first file that you upload sets the columns.
            </Text>
          )}
          <Button variant="default" onClick={atStructure ? () => setAtStructure(false) : onClose}>
            {atStructure ? "Back" : "Cancel"}
          </Button>
          <Locked reason={fault}>
            <Button loading={create.isPending} onClick={proceed}>
              {hasNextStep ? "Next: structure" : creation}
            </Button>
          </Locked>
        </Group>
      </Stack>
    </Dialog>
  );
}
