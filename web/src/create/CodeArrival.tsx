import { IconCode } from "@tabler/icons-react";
import { useQuery } from "@tanstack/react-query";
import { type ReactNode, useMemo, useRef } from "react";
import { api } from "../api/client";
import { type Language, LANGUAGE_NAMES, saveCode, textOf } from "../code/source";
import { CodeEditor } from "../sql/CodeEditor";
import { Loaded } from "../ui/states";
import { Note } from "../uploads/LoadStatus";
import type { ArrivalProps, Plan } from "./arrival";
import { ArrivalCard } from "./ArrivalCard";
import { useDatasetName } from "./useDatasetName";

/** A file that becomes a code asset. */
export function CodeArrival({
  language,
  ...props
}: ArrivalProps & { language: Language }): ReactNode {
  const { id, file, idea } = props.arrival;
  const naming = useDatasetName(idea);
  const { name, isUsable } = naming;
  const created = useRef<string>(undefined);
  const text = useQuery({ queryKey: ["dropped-code", id], gcTime: 0, queryFn: () => textOf(file) });

  const plan = useMemo((): Plan | undefined => {
    if (!isUsable || !text.isSuccess) return undefined;
    return {
      name,
      kind: "code",
      async carryOut(collection, tracking) {
        // If only the saving failed, another try finds the asset already made.
        if (created.current !== name) {
          await api.POST("/datasets", { body: { name, kind: "code", collection } });
          created.current = name;
        }
        return saveCode({ name, version: 0 }, file, tracking);
      },
    };
  }, [isUsable, text.isSuccess, name, file]);

  return (
    <ArrivalCard
      {...props}
      icon={IconCode}
      naming={naming}
      plan={plan}
      needsAttention={text.isError}
      status={<Note>{`${LANGUAGE_NAMES[language]} code`}</Note>}
    >
      <Loaded query={text}>
        {(code) => (
          <CodeEditor language={language} label={file.name} value={code} readOnly maxHeight={300} />
        )}
      </Loaded>
    </ArrivalCard>
  );
}
