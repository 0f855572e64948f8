// Quick add: files become datasets and code assets, with nothing that must be filled in.
import { Box, Button, FileButton, Group, Stack } from "@mantine/core";
import { type ReactNode, useCallback, useEffect, useRef, useState } from "react";
import { useNavigate } from "react-router";
import { refuse } from "../api/error";
import type { Collection } from "../api/types";
import { PlacePicker, TOP, usePlaces } from "../browse/PlacePicker";
import { languageOf } from "../code/source";
import { datasetAddress } from "../ui/addresses";
import { Dialog } from "../ui/Dialog";
import { FileDropzone } from "../ui/FileDropzone";
import { counted } from "../ui/format";
import { Locked } from "../ui/Permitted";
import { ErrorState } from "../ui/states";
import { useFileDrop } from "../ui/useFileDrop";
import { useTracker } from "../uploads/transfers";
import { type Arrival, type ArrivalProps, type Plan, withFiles } from "./arrival";
import { CodeArrival } from "./CodeArrival";
import { TableArrival } from "./TableArrival";

const MOST_FILES = 50;

const TOO_MANY = refuse(
  "too_many_files",
  `Quick add takes ${MOST_FILES} files at a time, and the rest were left out.`,
  "Add them afterwards. To load many files as one dataset, use its Data tab.",
);

function ArrivalOfItsKind(props: ArrivalProps): ReactNode {
  const language = languageOf(props.arrival.file.name);
  return language ? <CodeArrival {...props} language={language} /> : <TableArrival {...props} />;
}

function actionFor(plans: Plan[], files: number): string {
  if (files === 1) return plans[0]?.kind === "code" ? "Create code asset" : "Create dataset";
  return `Create ${plans.length < files ? `${plans.length} of ` : ""}${counted(files, "item")}`;
}

interface QuickAddDialogProps {
  /** Those that were dropped, if any. */
  files: File[];
  /** Without it, the person may choose. */
  place?: Collection;
  onClose: () => void;
}

export default function QuickAddDialog({ files, place, onClose }: QuickAddDialogProps): ReactNode {
  const navigate = useNavigate();
  const { track, clear } = useTracker();
  const places = usePlaces();
  const [collection, setCollection] = useState(place?.id ?? places[0]?.value ?? TOP);
  const [arrivals, setArrivals] = useState(() => withFiles([], files.slice(0, MOST_FILES)));
  const [overflowed, setOverflowed] = useState(files.length > MOST_FILES);
  const [plans, setPlans] = useState<Record<number, Plan | undefined>>({});
  const [failures, setFailures] = useState<Record<number, unknown>>({});
  const [isCreating, setCreating] = useState(false);
  const onPlan = useCallback(
    (id: number, plan?: Plan) => setPlans((old) => ({ ...old, [id]: plan })),
    [],
  );
  const setFailure = (id: number, error?: unknown): void =>
    setFailures((old) => ({ ...old, [id]: error }));

  const isOpen = useRef(true);
  useEffect(() => () => void (isOpen.current = false), []);

  function add(more: File[]): void {
    setOverflowed(arrivals.length + more.length > MOST_FILES);
    setArrivals(withFiles(arrivals, more.slice(0, MOST_FILES - arrivals.length)));
  }

  function remove({ id }: Arrival): void {
    setArrivals((old) => old.filter((arrival) => arrival.id !== id));
    setFailure(id);
  }

  /** The address of what it has become, if it has. */
  async function createOne(arrival: Arrival): Promise<string | undefined> {
    const plan = plans[arrival.id];
    if (!plan) return undefined;
    const address = datasetAddress(plan, "data");
    clear(address);
    try {
      await track(arrival.file.name, address, (tracking) => plan.carryOut(collection, tracking));
      return address;
    } catch (error) {
      setFailure(arrival.id, error);
      return undefined;
    }
  }

  async function createAll(): Promise<void> {
    setCreating(true);
    const addresses = await Promise.all(arrivals.map(createOne));
    if (!isOpen.current) return;
    const [only] = addresses;
    if (only && addresses.length === 1) {
      clear(only);
      await navigate(only);
    }
    if (addresses.every(Boolean)) return onClose();
    arrivals.filter((_, index) => addresses[index]).forEach(remove);
    setCreating(false);
  }

  const drop = useFileDrop(isCreating ? undefined : add);
  const ready = arrivals.flatMap(({ id }) => plans[id] ?? []);
  return (
    <Dialog
      {...(arrivals.length > 0 && drop)}
      title={place ? `Quick add to ${place.name}` : "Quick add"}
      size={arrivals.length > 0 ? 960 : "lg"}
      closeOnClickOutside={false}
      onClose={onClose}
    >
      {arrivals.length === 0 ? (
        <FileDropzone onFiles={add}>
          CSV, Parquet, JSON and Excel become datasets; SQL and Python, code assets.
        </FileDropzone>
      ) : (
        <Stack gap="sm">
          <ErrorState error={overflowed && TOO_MANY} />
          {arrivals.map((arrival) => (
            <ArrivalOfItsKind
              key={arrival.id}
              arrival={arrival}
              isAlone={arrivals.length === 1}
              failure={failures[arrival.id]}
              isCreating={isCreating}
              onPlan={onPlan}
              onRetry={() => setFailure(arrival.id)}
              onRemove={() => remove(arrival)}
            />
          ))}
          <Group
            align="flex-end"
            gap="xs"
            pos="sticky"
            bottom={0}
            py="sm"
            mb={-16}
            bg="var(--mantine-color-body)"
            style={{ zIndex: 5 }}
          >
            {!place && places.some(({ value }) => value !== TOP) && (
              <Box w={220} inert={isCreating}>
                <PlacePicker value={collection} onChange={setCollection} />
              </Box>
            )}
            <FileButton multiple onChange={add}>
              {(props) => (
                <Button {...props} variant="default" disabled={isCreating}>
                  Add more files
                </Button>
              )}
            </FileButton>
            <Button variant="default" ml="auto" onClick={onClose}>
              {isCreating ? "Continue in the background" : "Cancel"}
            </Button>
            <Locked reason={ready.length === 0 && "No file is ready to be created."}>
              <Button data-autofocus loading={isCreating} onClick={() => void createAll()}>
                {actionFor(ready, arrivals.length)}
              </Button>
            </Locked>
          </Group>
        </Stack>
      )}
    </Dialog>
  );
}
