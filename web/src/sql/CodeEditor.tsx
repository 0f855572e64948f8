import { Skeleton } from "@mantine/core";
import { lazy, type ReactNode, Suspense } from "react";

export interface CodeEditorProps {
  language: "sql" | "python" | "json";
  /** What a screen reader calls it. */
  label: string;
  value: string;
  onChange?: (value: string) => void;
  readOnly?: boolean;
  /** Called on Ctrl+Enter. */
  onRun?: () => void;
  /** For completion in SQL: each table's columns. Keep it the same object between renders. */
  tables?: Record<string, string[]>;
  /** The table whose columns are completed with no prefix. */
  defaultTable?: string;
  placeholder?: string;
  minHeight?: number;
  maxHeight?: number;
}

const CodeMirrorView = lazy(() => import("./CodeMirrorView"));

/** Highlighted code. Tab leaves it, as it does any other field. */
export function CodeEditor({
  minHeight = 120,
  maxHeight = 480,
  ...props
}: CodeEditorProps): ReactNode {
  return (
    <Suspense fallback={<Skeleton height={minHeight} />}>
      <CodeMirrorView minHeight={minHeight} maxHeight={maxHeight} {...props} />
    </Suspense>
  );
}
