// Add item, Dataset: its kind and details, and then its structure or its source.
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
import type { Collection } from "../api/types";
import { useWrite } from "../api/useWrite";
import { PlacePicker, TOP, usePlaces } from "../browse/PlacePicker";
import { useSync } from "../feeds/feed";
import { FeedFields } from "../feeds/FeedFields";
import { useFeedDraft } from "../feeds/useFeedDraft";
import { isPlaceholder, PLACEHOLDER } from "../structure/draft";
import { StructureEditor } from "../structure/StructureEditor";
import { type StructureDraft, useStructureDraft } from "../structure/useStructureDraft";
import { datasetAddress } from "../ui/addresses";
import { Dialog } from "../ui/Dialog";
import { Locked } from "../ui/Permitted";
import { ErrorState } from "../ui/states";
import { createDataset, createFed, type Details } from "./creation";
import { InferFromFile } from "./InferFromFile";
import { isFed, KindPicker } from "./KindPicker";
import { type DatasetName, NameInput, useDatasetName } from "./useDatasetName";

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
  const [atSecondStep, setAtSecondStep] = useState(false);
  const [details, changeDetails] = useSetState<Details>({
    kind: "delta",
    alias: "",
    description: "",
    tags: [],
    collection: place?.id ?? firstPlace?.value ?? TOP,
  });
  const { name } = naming;
  const { kind } = details;
  const feed = useFeedDraft(isFed(kind) ? kind : "database");
  const sync = useSync(name);
  const secondStep = isFed(kind) ? "source" : kind === "delta" && "structure";
  const step = atSecondStep && secondStep;

  /** Gives the tab to open. */
  async function make(): Promise<string> {
    if (!isFed(kind)) return createDataset(name, { ...details, kind }, editing.structure);
    const { state } = await createFed(name, details, feed.body);
    if (state !== "waiting") sync.start();
    return "overview";
  }
  const create = useWrite(make, async (tab) => {
    await navigate(datasetAddress({ name, kind: "delta" }, tab));
    onClose();
  });

  const keepsPlaceholder = step === "structure" && isPlaceholder(editing.structure);
  const hasNextStep = secondStep && !step;
  const fault = step
    ? { structure: editing, source: feed }[step].fault
    : !naming.isUsable && "It needs a usable name.";
  const creation = keepsPlaceholder ? "Create with the placeholder column" : "Create dataset";

  function proceed(): void {
    if (hasNextStep) setAtSecondStep(true);
    else if (!create.isPending) create.mutate();
  }

  return (
    <Dialog
      title={step ? `The ${step} of ${name}` : `New dataset${place ? ` in ${place.name}` : ""}`}
      size={step === "structure" ? 1040 : 880}
      closeOnClickOutside={false}
      onClose={onClose}
    >
      <Stack gap="sm">
        {step === "structure" && <StructureStep editing={editing} name={name} />}
        {step === "source" && <FeedFields draft={feed} />}
        {!step && (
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
          {keepsPlaceholder && (
            <Text size="sm" c="dimmed" flex={1}>
              Leave the placeholder, and the first file that you upload sets the columns.
            </Text>
          )}
          <Button variant="default" onClick={step ? () => setAtSecondStep(false) : onClose}>
            {step ? "Back" : "Cancel"}
          </Button>
          <Locked reason={fault}>
            <Button loading={create.isPending} onClick={proceed}>
              {hasNextStep ? `Next: ${secondStep}` : creation}
            </Button>
          </Locked>
        </Group>
      </Stack>
    </Dialog>
  );
}
