import { Radio, SimpleGrid } from "@mantine/core";
import type { ReactNode } from "react";
import type { Dataset } from "../../../api/types";
import type { Mode } from "../../../loading/choices";
import { isPlaceholder } from "../../../structure/draft";
import { sentenceCase } from "../../../ui/format";

/** Whether its first file will give it its structure. */
export function awaitsColumns({ structure, rows }: Dataset): boolean {
  return structure !== undefined && isPlaceholder(structure) && rows === 0;
}

export function usualMode({ kind, structure }: Dataset): Mode {
  return kind === "object" ? "upsert" : (structure?.mode ?? "append");
}

function meanings({ kind }: Dataset, hasKey: boolean): [Mode, string][] {
  if (kind === "object") {
    return [
      ["append", "Add files with new names only"],
      ["upsert", "Add files, and replace those with the same name"],
      ["replace", "Take the place of all stored files"],
    ];
  }
  return [
    ["append", "Add to the stored rows"],
    ["upsert", hasKey ? "Update rows by key, and add the rest" : "Needs a key, and there is none"],
    ["replace", "Take the place of all stored rows"],
  ];
}

interface ModeChoiceProps {
  dataset: Dataset;
  /** A key that the load brings. */
  newKey?: string[];
  stacked?: boolean;
  value: Mode | undefined;
  onChange: (mode: Mode) => void;
}

export function ModeChoice(props: ModeChoiceProps): ReactNode {
  const { dataset, newKey = [], stacked, value = usualMode(dataset), onChange } = props;
  const hasKey = newKey.length + (dataset.structure?.key.length ?? 0) > 0;
  return (
    <Radio.Group label="Mode" value={value} onChange={onChange}>
      <SimpleGrid cols={stacked ? 1 : 3} spacing="xs" mt={6}>
        {meanings(dataset, hasKey).map(([mode, meaning]) => (
          <Radio
            key={mode}
            value={mode}
            label={sentenceCase(mode)}
            description={meaning}
            disabled={mode === "upsert" && !hasKey}
          />
        ))}
      </SimpleGrid>
    </Radio.Group>
  );
}
