import { useState } from "react";
import { useLocation, useNavigationType, useSearchParams } from "react-router";

/**
 * A field's text, kept in the address. The address follows a keystroke too late for the field to
 * show it, so it is read only on arriving by a link or through the history. Typing drops `page`.
 */
export function useTypedParameter(name: string): [string, (text: string) => void] {
  const [search, setSearch] = useSearchParams();
  const { key } = useLocation();
  const isOwnChange = String(useNavigationType()) === "REPLACE";
  const [text, setText] = useState(search.get(name) ?? "");
  const [seenKey, setSeenKey] = useState(key);
  if (key !== seenKey) {
    setSeenKey(key);
    if (!isOwnChange) setText(search.get(name) ?? "");
  }

  function type(typed: string): void {
    const next = new URLSearchParams(search);
    next.set(name, typed);
    next.delete("page");
    setText(typed);
    setSearch(next, { replace: true });
  }
  return [text, type];
}
