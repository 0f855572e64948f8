import { Button, Divider, Group, Input, Radio, SimpleGrid, Text } from "@mantine/core";
import { IconChevronDown, IconChevronRight } from "@tabler/icons-react";
import { type ReactNode, useState } from "react";
import { ReadingOptions } from "../loading/ReadingOptions";
import { Prose } from "../ui/states";
import { PathsInput } from "./Paths";
import { fieldsFor, readsFiles } from "./settingFields";
import { SettingInput } from "./SettingInput";
import { SourceFields } from "./SourceFields";
import { type FeedDraft, ORIGIN_PROTOCOLS } from "./useFeedDraft";
import { WhenFields } from "./WhenFields";

const CAPTURE_NEEDS =
  "The server needs `wal_level = logical`, and the table a primary key or a replica identity. " +
  "The user needs `REPLICATION`, to own the table, and `CREATE` on the database.";

function TableOrQuery({ draft: { settings, change } }: { draft: FeedDraft }): ReactNode {
  return (
    <Radio.Group
      label="What it reads"
      value={settings.query === undefined ? "table" : "query"}
      onChange={(read) => change({ query: read === "query" ? "" : undefined })}
    >
      <Group mt={6} gap="lg">
        <Radio value="table" label="A table" />
        <Radio value="query" label="A query" />
      </Group>
    </Radio.Group>
  );
}

/** A feed's source, what it reads there, and when. They go in a Stack. */
export function FeedFields({ draft }: { draft: FeedDraft }): ReactNode {
  const { origin, way, source, setSource, keepsSource, settings, change } = draft;
  const [found, setFound] = useState<string[]>([]);
  const [showsRare, setShowsRare] = useState(false);
  const Chevron = showsRare ? IconChevronDown : IconChevronRight;
  const inputs = (rare: boolean): ReactNode => (
    <SimpleGrid cols={2} verticalSpacing="sm">
      {fieldsFor(way, settings)
        .filter((field) => Boolean(field.rare) === rare)
        .map((field) => (
          <SettingInput
            key={field.name}
            field={field}
            found={found}
            value={settings[field.name]}
            onChange={(value) => change({ [field.name]: value })}
          />
        ))}
    </SimpleGrid>
  );
  return (
    <>
      {way === "capture" && (
        <Text size="sm" c="dimmed">
          <Prose>{CAPTURE_NEEDS}</Prose>
        </Text>
      )}
      <SourceFields
        protocols={ORIGIN_PROTOCOLS[origin]}
        value={source}
        onChange={setSource}
        keepsSecrets={keepsSource}
        onFound={setFound}
      />
      {keepsSource && !source.connection && (
        <Text size="xs" c="dimmed">
          Syncs go on using any stored secrets. A test has only those entered here.
        </Text>
      )}
      <Divider />
      {way === "database" && <TableOrQuery draft={draft} />}
      {inputs(false)}
      {(way === "rest" || way === "kafka") && (
        <Input.Wrapper
          label="JSONPaths"
          labelElement="div"
          description="With none, each field of a record is a column."
          descriptionProps={{ mb: 6 }}
        >
          <PathsInput value={settings.path} onChange={(path) => change({ path })} />
        </Input.Wrapper>
      )}
      <Divider />
      <WhenFields way={way} value={settings} onChange={change} />
      <Group>
        <Button
          size="compact-sm"
          variant="subtle"
          aria-expanded={showsRare}
          leftSection={<Chevron size={14} aria-hidden />}
          onClick={() => setShowsRare(!showsRare)}
        >
          More settings
        </Button>
      </Group>
      {showsRare && inputs(true)}
      {showsRare && readsFiles(way) && <ReadingOptions value={settings} onChange={change} />}
    </>
  );
}
