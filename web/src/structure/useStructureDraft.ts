import { useDebouncedValue } from "@mantine/hooks";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useCallback, useMemo, useState } from "react";
import { answer, api } from "../api/client";
import { refusalOf } from "../api/error";
import { type Draft, type DraftColumn, draftOf, type Structure, structureOf } from "./draft";
import { parseStructure } from "./parseStructure";
import { namesOf } from "./typeNames";

export type ChangeDraft = (change: (draft: Draft) => Draft) => void;

export interface NameFault {
  message: string;
  suggestion?: string;
}

export interface StructureDraft {
  /** What has been entered, ready to send. */
  structure: Structure;
  /** The first thing that must be put right before it is sent. */
  fault?: string;
  /** Replaces all of it, as when it is inferred from a file. */
  reset: (structure: Structure) => void;
  draft: Draft;
  change: ChangeDraft;
  /** By column id. */
  nameFaults: Map<string, NameFault>;
  /** What was last typed as JSON, until the table changes it. */
  json?: { text: string; fault?: string };
  typeJson: (text: string) => void;
}

const TYPING_PAUSE_MS = 250;

function useNameFaults(columns: DraftColumn[]): Map<string, NameFault> {
  const [settled] = useDebouncedValue(columns, TYPING_PAUSE_MS);
  const names = settled.map(({ name }) => name).sort();
  const { data } = useQuery({
    queryKey: ["column-names", names],
    queryFn: () => answer(api.POST("/column-names", { body: { names } })),
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  return useMemo(() => {
    const verdicts = new Map(data?.verdicts.map((verdict) => [verdict.name, verdict]));
    const taken = new Set<string>();
    const faults = new Map<string, NameFault>();
    for (const { id, name } of columns) {
      const verdict = verdicts.get(name);
      if (!name) {
        faults.set(id, { message: "A column needs a name." });
      } else if (taken.has(name.toLowerCase())) {
        faults.set(id, { message: `Another column is called ${name}; case does not count.` });
      } else if (verdict && !verdict.usable) {
        faults.set(id, { message: verdict.message ?? "", suggestion: verdict.suggestion });
      }
      taken.add(name.toLowerCase());
    }
    return faults;
  }, [columns, data]);
}

function ruleFault({ columns, checks, relationships }: Draft): string | undefined {
  const untyped = columns.find(({ type }) => !namesOf(type));
  if (untyped) return `${untyped.name} has the type "${untyped.type}", which is not a type.`;
  if (checks.some((check) => !check.columns.length)) return "A check needs a column.";
  if (checks.some(({ kind, values }) => kind === "one_of" && !values?.length)) {
    return "A “one of” check needs its values.";
  }
  if (relationships.some((relationship) => !relationship.columns.length || !relationship.to)) {
    return "A relationship needs its columns and a dataset.";
  }
  return undefined;
}

/** The state of a StructureEditor, for whoever shows one and sends the result. */
export function useStructureDraft(initial: Structure): StructureDraft {
  const [{ draft, json }, setState] = useState<Pick<StructureDraft, "draft" | "json">>(() => ({
    draft: draftOf(initial),
  }));
  const change = useCallback<ChangeDraft>(
    (changed) => setState((old) => ({ draft: changed(old.draft) })),
    [],
  );
  const reset = useCallback((next: Structure) => change(() => draftOf(next)), [change]);
  const typeJson = useCallback((text: string) => {
    try {
      setState({ draft: draftOf(parseStructure(text)), json: { text } });
    } catch (error) {
      setState((old) => ({ ...old, json: { text, fault: refusalOf(error).message } }));
    }
  }, []);
  const structure = useMemo(() => structureOf(draft), [draft]);
  const nameFaults = useNameFaults(draft.columns);
  const fault = json?.fault ?? nameFaults.values().next().value?.message ?? ruleFault(draft);
  return { structure, fault, reset, draft, change, nameFaults, json, typeJson };
}
