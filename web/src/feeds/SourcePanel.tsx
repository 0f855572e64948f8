import { Button, Code, Text } from "@mantine/core";
import { IconPencil } from "@tabler/icons-react";
import type { ReactNode } from "react";
import type { Dataset } from "../api/types";
import { Fact, Facts, Panel } from "../dataset/overview/Panel";
import { useDialog } from "../lists/useDialog";
import { type Feed, type Settings, type Way, WAY_LABELS } from "./feed";
import { FeedDialog } from "./FeedDialog";
import { fieldsFor, type SettingField } from "./settingFields";
import { describeWhen } from "./WhenFields";

function shown({ name, input }: SettingField, settings: Settings): ReactNode {
  const value = settings[name];
  if (Array.isArray(value)) return value.join(input === "lines" ? "\n" : ", ");
  if (typeof value !== "string") return name === "topic" && "Not set yet";
  if (input === "sql") return <Code block>{value}</Code>;
  return typeof input === "string" ? value : input[value];
}

function SettingFacts({ way, settings }: { way: Way; settings: Settings }): ReactNode {
  return fieldsFor(way, settings).map((field) => {
    const value = !field.rare && shown(field, settings);
    return (
      value && (
        <Fact key={field.name} label={field.label}>
          {value}
        </Fact>
      )
    );
  });
}

/** What a feed reads, and when. */
export function SourcePanel({ dataset, feed }: { dataset: Dataset; feed: Feed }): ReactNode {
  const { way, connection, address, author, settings } = feed;
  const { dialog, show, close } = useDialog();
  const edit = settings && dataset.permissions.includes("write") && (
    <Button
      size="xs"
      variant="default"
      leftSection={<IconPencil size={15} aria-hidden />}
      onClick={() => show(<FeedDialog dataset={dataset} feed={feed} onClose={close} />)}
    >
      Edit source
    </Button>
  );
  return (
    <Panel title="Source" action={edit}>
      {way && settings ? (
        <Facts>
          <Fact label="Kind">{WAY_LABELS[way]}</Fact>
          {connection && <Fact label="Connection">{connection}</Fact>}
          <Fact label="Address">{address}</Fact>
          <SettingFacts way={way} settings={settings} />
          <Fact label="When">{describeWhen(way, settings)}</Fact>
          <Fact label="Runs as">{author}</Fact>
        </Facts>
      ) : (
        <Text size="sm" c="dimmed">
          It is shown only to those who read all of the data.
        </Text>
      )}
      {dialog}
    </Panel>
  );
}
