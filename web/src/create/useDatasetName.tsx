import { Anchor, Loader, TextInput, type TextInputProps } from "@mantine/core";
import { useDebouncedValue } from "@mantine/hooks";
import { IconCheck } from "@tabler/icons-react";
import { useQuery, type UseQueryResult } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { answer, api } from "../api/client";
import type { Schemas } from "../api/types";

const TYPING_PAUSE_MS = 200;

function useVerdict(text: string): UseQueryResult<Schemas["NamesCheckAnswer"]> {
  // An address would take dots alone for a step up or across.
  const name = text.replace(/^\.\.?$/, "...");
  return useQuery({
    queryKey: ["dataset-name", name],
    enabled: name !== "",
    // Or the name would be shown as taken the moment that its dataset is made.
    staleTime: "static",
    gcTime: 0,
    queryFn: () => answer(api.GET("/names/{name}", { params: { path: { name } } })),
  });
}

export interface DatasetName {
  name: string;
  isUsable: boolean;
  isChecking: boolean;
  fault?: string;
  suggestion?: string;
  setName: (name: string) => void;
}

/** A new dataset's name, checked as it is typed. It starts as a free one made from `idea`. */
export function useDatasetName(idea = ""): DatasetName {
  const first = useVerdict(idea);
  const [typed, setName] = useState<string>();
  const [settled = ""] = useDebouncedValue(typed, TYPING_PAUSE_MS);
  const check = useVerdict(settled);
  if (typed === undefined) {
    const name = first.data?.suggestion ?? "";
    const fault = first.error?.message;
    return { name, isUsable: name !== "", isChecking: first.isLoading, fault, setName };
  }
  const isChecking = typed !== settled || check.isLoading;
  if (isChecking) return { name: typed, isUsable: false, isChecking, setName };
  const { usable = false, message, suggestion } = check.data ?? {};
  const fault = check.error?.message ?? message;
  return { name: typed, isUsable: usable, isChecking, fault, suggestion, setName };
}

export function NameInput({
  naming,
  ...input
}: { naming: DatasetName } & TextInputProps): ReactNode {
  const { name, isUsable, isChecking, fault, suggestion, setName } = naming;
  const offer = suggestion && (
    <Anchor
      component="button"
      type="button"
      inherit
      underline="always"
      onClick={() => setName(suggestion)}
    >
      Use {suggestion}
    </Anchor>
  );
  const tick = isUsable && <IconCheck size={16} color="var(--mantine-color-teal-7)" aria-hidden />;
  return (
    <TextInput
      autoComplete="off"
      autoCapitalize="none"
      spellCheck={false}
      value={name}
      onChange={({ target }) => setName(target.value)}
      rightSection={isChecking ? <Loader size={14} /> : tick}
      errorProps={{ role: "alert" }}
      error={
        fault && (
          <>
            {fault} {offer}
          </>
        )
      }
      {...input}
    />
  );
}
