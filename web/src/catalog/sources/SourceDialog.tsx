import { Checkbox, NumberInput, Select, SimpleGrid, Text, TextInput } from "@mantine/core";
import { type ReactNode, useState } from "react";
import { useNavigate } from "react-router";
import type { Source } from "../../api/catalog";
import { api } from "../../api/client";
import type { Body } from "../../api/types";
import { fieldsOf, NO_SOURCE, type Protocol, type Source as Addressed } from "../../feeds/source";
import { SourceFields } from "../../feeds/SourceFields";
import { catalogAddress } from "../../ui/addresses";
import { FormDialog } from "../../ui/FormDialog";
import { notifyError } from "../../ui/notify";
import { useNewName } from "../useNewName";
import { holdsFiles, protocolLabel, STORES } from "./protocols";
import { useScan } from "./Scans";

type Changes = Body<"sources.update">;
type Worded = "schedule" | "schedule_zone" | "encoding" | "decimal" | "date_format" | "zone";

const USUAL_SET_FILES = 3;

function locationOf(addressed: Addressed): Pick<Body<"sources.add">, "location" | "secrets"> {
  const { from, secrets } = fieldsOf(addressed);
  return { location: from, secrets };
}

export function SourceDialog({ onClose }: { onClose: () => void }): ReactNode {
  const navigate = useNavigate();
  const { name, collection, isUsable, fields } = useNewName();
  const [store, setStore] = useState<Protocol>("folder");
  const [addressed, setAddressed] = useState(NO_SOURCE);
  const [scansNow, setScansNow] = useState(true);
  const scan = useScan(name);

  async function add(): Promise<void> {
    await api.POST("/sources", { body: { name, collection, ...locationOf(addressed) } });
    if (scansNow) scan.mutateAsync({}).catch(notifyError);
    await navigate(catalogAddress({ name }, scansNow ? "scans" : undefined));
  }

  return (
    <FormDialog
      title="Add a source"
      action="Add source"
      disabled={!isUsable || !locationOf(addressed).location}
      onSubmit={add}
      onClose={onClose}
    >
      {fields}
      <Select
        label="Store"
        allowDeselect={false}
        data={STORES.map((protocol) => ({ value: protocol, label: protocolLabel({ protocol }) }))}
        value={store}
        onChange={(chosen) => {
          setStore(chosen ?? store);
          setAddressed(NO_SOURCE);
        }}
      />
      <SourceFields protocols={[store]} value={addressed} onChange={setAddressed} />
      <Checkbox
        label="Scan it now"
        checked={scansNow}
        onChange={({ target }) => setScansNow(target.checked)}
      />
    </FormDialog>
  );
}

export function SourceSettings(props: { source: Source; onClose: () => void }): ReactNode {
  const { source, onClose } = props;
  // Only what was touched is sent, since a change to how files are read has them all read again.
  const [changes, setChanges] = useState<Changes>({});
  const [moved, setMoved] = useState<Addressed>();
  const text = (field: Worded, label: string, description: string): ReactNode => (
    <TextInput
      label={label}
      description={description}
      value={changes[field] ?? source[field] ?? ""}
      onChange={({ target }) => setChanges({ ...changes, [field]: target.value })}
    />
  );
  const stored = {
    ...NO_SOURCE,
    connection: source.connection ?? undefined,
    address: source.location ?? "",
  };
  const body = { ...changes, ...(moved && locationOf(moved)) };
  return (
    <FormDialog
      title={`Settings of ${source.name}`}
      action="Save"
      size="lg"
      onSubmit={() =>
        api.PATCH("/sources/{name}", { params: { path: { name: source.name } }, body })
      }
      onClose={onClose}
    >
      <SourceFields
        protocols={[source.protocol]}
        value={moved ?? stored}
        onChange={setMoved}
        keepsSecrets
      />
      <SimpleGrid cols={{ base: 1, xs: 2 }}>
        {text("schedule", "Schedule", "As for cron, such as 0 3 * * *. Blank for never.")}
        {text("schedule_zone", "Zone of the schedule", "By default UTC.")}
      </SimpleGrid>
      {holdsFiles(source) && (
        <>
          <NumberInput
            label="Fewest files in a file set"
            min={2}
            allowDecimal={false}
            defaultValue={source.set_files ?? USUAL_SET_FILES}
            onChange={(files) => setChanges({ ...changes, set_files: Number(files) || undefined })}
          />
          <SimpleGrid cols={{ base: 1, xs: 2 }}>
            {text("encoding", "Encoding", "By default it is found.")}
            {text("decimal", "Decimal mark", "A point or a comma.")}
            {text("date_format", "Date format", "dmy, mdy, ymd, or a pattern.")}
            {text("zone", "Time zone", "For times that name none.")}
          </SimpleGrid>
          <Text size="sm" c="dimmed">
            After a change to those four, the next scan reads every file again.
          </Text>
        </>
      )}
    </FormDialog>
  );
}
