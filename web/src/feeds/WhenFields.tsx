// When a feed runs.
import { Autocomplete, Group, NumberInput, Radio, TextInput } from "@mantine/core";
import type { ReactNode } from "react";
import { counted } from "../ui/format";
import { isStream, type Settings, type Way } from "./feed";

const USUAL_COOLDOWN_SECONDS = 5;
const ZONES = [...new Set(["UTC", ...Intl.supportedValuesOf("timeZone")])];

const unasked = (way?: Way): string => (isStream(way) ? "All the time" : "On request");

export function describeWhen(way: Way | undefined, settings: Settings): string {
  const { schedule, schedule_zone = "UTC", live, cooldown_seconds } = settings;
  if (schedule) return `On the schedule ${schedule} (${schedule_zone})`;
  if (!live) return unasked(way);
  return `Live: when it is read, with ${counted(cooldown_seconds ?? USUAL_COOLDOWN_SECONDS, "second")} between syncs`;
}

function settingsOn(when: string): Settings {
  const isScheduled = when === "schedule";
  return {
    schedule: isScheduled ? "0 6 * * *" : undefined,
    schedule_zone: isScheduled ? Intl.DateTimeFormat().resolvedOptions().timeZone : undefined,
    live: when === "live",
    cooldown_seconds: undefined,
  };
}

interface WhenFieldsProps {
  way: Way;
  value: Settings;
  onChange: (change: Settings) => void;
}

export function WhenFields({ way, value, onChange }: WhenFieldsProps): ReactNode {
  const { schedule, schedule_zone = "", live, cooldown_seconds = "" } = value;
  const timed = schedule === undefined ? "neither" : "schedule";
  return (
    <>
      <Radio.Group
        label="When it syncs"
        value={live ? "live" : timed}
        onChange={(when) => onChange(settingsOn(when))}
      >
        <Group mt={6} gap="lg">
          <Radio value="neither" label={unasked(way)} />
          <Radio value="schedule" label="On a schedule" />
          <Radio value="live" label="Live, whenever it is read" />
        </Group>
      </Radio.Group>
      {schedule !== undefined && (
        <Group grow align="flex-end">
          <TextInput
            label="Schedule"
            description="Minute, hour, day, month and weekday, or such as @hourly"
            spellCheck={false}
            value={schedule}
            onChange={({ target }) => onChange({ schedule: target.value })}
          />
          <Autocomplete
            label="Time zone of the schedule"
            placeholder="UTC"
            data={ZONES}
            limit={50}
            value={schedule_zone}
            onChange={(zone) => onChange({ schedule_zone: zone })}
          />
        </Group>
      )}
      {live && (
        <NumberInput
          label="Seconds between syncs"
          description="A read within this time takes what is stored. So does one that finds the source down, and it says so."
          placeholder={String(USUAL_COOLDOWN_SECONDS)}
          allowDecimal={false}
          allowNegative={false}
          hideControls
          value={cooldown_seconds}
          onChange={(count) =>
            onChange({ cooldown_seconds: count === "" ? undefined : Number(count) })
          }
        />
      )}
    </>
  );
}
