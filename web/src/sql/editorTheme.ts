// The editor's looks, in Mantine's colours so that they follow light and dark.
import { HighlightStyle } from "@codemirror/language";
import { EditorView } from "@codemirror/view";
import { tags } from "@lezer/highlight";

const colour = (name: string): string => `var(--mantine-color-${name})`;
const BORDER = `1px solid ${colour("default-border")}`;

export const highlighting = HighlightStyle.define([
  { tag: tags.keyword, color: "light-dark(#5f3dc4, #b197fc)" },
  { tag: tags.string, color: "light-dark(#066649, #63e6be)" },
  { tag: [tags.number, tags.bool, tags.null], color: "light-dark(#a83a0a, #ffc078)" },
  {
    tag: [tags.typeName, tags.propertyName, tags.standard(tags.name)],
    color: "light-dark(#1864ab, #74c0fc)",
  },
  { tag: tags.comment, color: colour("dimmed"), fontStyle: "italic" },
]);

export const theme = EditorView.theme({
  "&": {
    maxHeight: "var(--editor-max-height)",
    border: BORDER,
    borderRadius: "var(--mantine-radius-default)",
    backgroundColor: colour("body"),
    fontSize: "13px",
  },
  "&.cm-focused": { outline: "none", borderColor: "var(--mantine-primary-color-filled)" },
  ".cm-scroller": {
    overflow: "auto",
    borderRadius: "inherit",
    fontFamily: "var(--mantine-font-family-monospace)",
    lineHeight: "1.6",
  },
  ".cm-content, .cm-gutter": { minHeight: "var(--editor-min-height)" },
  ".cm-content": { padding: "6px 0", caretColor: colour("text") },
  ".cm-gutters": { border: "none", backgroundColor: "transparent", color: colour("dimmed") },
  ".cm-lineNumbers .cm-gutterElement": { minWidth: "32px", paddingRight: "8px" },
  ".cm-placeholder": { color: colour("dimmed") },
  ".cm-tooltip": {
    overflow: "hidden",
    border: BORDER,
    borderRadius: "var(--mantine-radius-default)",
    backgroundColor: colour("body"),
    boxShadow: "var(--mantine-shadow-md)",
  },
  ".cm-tooltip.cm-tooltip-autocomplete > ul": { fontFamily: "inherit" },
  ".cm-tooltip.cm-tooltip-autocomplete > ul > li": { padding: "3px 10px" },
  ".cm-tooltip.cm-tooltip-autocomplete > ul > li[aria-selected]": {
    backgroundColor: "var(--mantine-primary-color-filled)",
  },
});
