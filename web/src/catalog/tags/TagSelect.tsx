import { Select } from "@mantine/core";
import type { ReactNode } from "react";
import { useGlossary } from "./useTags";

interface TagSelectProps {
  value: string;
  onChange: (tag: string) => void;
  except?: string[];
}

export function TagSelect({ value, onChange, except = [] }: TagSelectProps): ReactNode {
  const { data: terms = [], error } = useGlossary();
  return (
    <Select
      label="Tag"
      placeholder="Search the glossary"
      nothingFoundMessage="The glossary has no such tag"
      searchable
      error={error?.message}
      inputWrapperOrder={["label", "input", "description", "error"]}
      description={terms.find(({ tag }) => tag === value)?.description}
      data={terms.map(({ tag }) => tag).filter((tag) => !except.includes(tag))}
      value={value || null}
      onChange={(tag) => onChange(tag ?? "")}
    />
  );
}
