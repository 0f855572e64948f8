import { Radio, SimpleGrid, Stack, TextInput } from "@mantine/core";
import type { ReactNode } from "react";
import { VersionInput } from "../VersionInput";
import type { Pins } from "./pins";

export function PinFields(props: { pins: Pins; onChange: (pins: Pins) => void }): ReactNode {
  const { pins, onChange } = props;
  const { to, versions, moment } = pins;
  return (
    <Stack gap="xs">
      <Radio.Group
        label="It reads"
        description="A pinned view never moves, whatever is loaded later."
        value={to}
        onChange={(chosen) => onChange({ ...pins, to: chosen })}
      >
        <Stack gap={8} mt={8}>
          <Radio value="latest" label="Always the latest data" />
          <Radio value="versions" label="Pinned to versions" />
          <Radio value="moment" label="Pinned to a moment" />
        </Stack>
      </Radio.Group>
      {to === "versions" && (
        <SimpleGrid cols={2} spacing="xs" style={{ overflowWrap: "anywhere" }}>
          {Object.entries(versions).map(([name, version]) => (
            <VersionInput
              key={name}
              label={`Version of ${name}`}
              placeholder="As it is now"
              value={version}
              onChange={(typed) => onChange({ ...pins, versions: { ...versions, [name]: typed } })}
            />
          ))}
        </SimpleGrid>
      )}
      {to === "moment" && (
        <TextInput
          size="xs"
          type="datetime-local"
          label="Moment"
          description="In your time zone. The view shows what had been committed by then."
          value={moment}
          onChange={({ target }) => onChange({ ...pins, moment: target.value })}
        />
      )}
    </Stack>
  );
}
