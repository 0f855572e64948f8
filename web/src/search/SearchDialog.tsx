import { Combobox, Loader, Stack, Text, TextInput, useCombobox } from "@mantine/core";
import { IconSearch } from "@tabler/icons-react";
import { type ReactNode, useEffect, useState } from "react";
import { useNavigate } from "react-router";
import { textOf } from "../api/catalog";
import { addressOf, catalogAddress } from "../ui/addresses";
import { Dialog } from "../ui/Dialog";
import { counted } from "../ui/format";
import { ErrorState } from "../ui/states";
import { HitSummary } from "./HitSummary";
import classes from "./search.module.css";
import { SEARCHED, useSearch } from "./useSearch";

const HITS_SHOWN = 7;

/** The best hits as they are typed for. Enter opens the first, or the page of all if it is early. */
export function SearchDialog({ onClose }: { onClose: () => void }): ReactNode {
  const navigate = useNavigate();
  const [text, setText] = useState("");
  const { query, isCurrent } = useSearch(text, { limit: HITS_SHOWN });
  const hasWords = text.trim() !== "";
  const found = hasWords ? query.data : undefined;
  const matches = found ? found.matches + (found.resources?.length ?? 0) : 0;
  const resources = found?.resources?.slice(0, Math.max(HITS_SHOWN - found.hits.length, 0));
  const everything = `/search?${new URLSearchParams({ q: text })}`;

  const combobox = useCombobox({ opened: true });
  const { selectFirstOption, resetSelectedOption } = combobox;
  useEffect(() => {
    if (isCurrent) selectFirstOption();
    else resetSelectedOption();
  }, [isCurrent, found, selectFirstOption, resetSelectedOption]);

  function go(address: string): void {
    onClose();
    void navigate(address);
  }

  return (
    <Dialog title="Search" size="lg" onClose={onClose}>
      <Combobox store={combobox} onOptionSubmit={go} classNames={{ option: classes.option }}>
        <Stack gap="xs">
          <Combobox.EventsTarget withExpandedAttribute>
            <TextInput
              data-autofocus
              aria-label="Search for"
              placeholder={SEARCHED}
              size="md"
              leftSection={<IconSearch size={18} aria-hidden />}
              rightSection={query.isFetching && <Loader size={14} />}
              value={text}
              onChange={({ target }) => setText(target.value)}
              onKeyDown={({ key, nativeEvent }) => {
                if (nativeEvent.isComposing) return;
                if (key === "Escape") onClose();
                if (key === "Enter" && combobox.getSelectedOptionIndex() < 0) go(everything);
              }}
            />
          </Combobox.EventsTarget>
          <ErrorState error={query.error} />
          <Combobox.Options aria-label="Hits">
            {found?.hits.map((hit) => (
              <Combobox.Option key={hit.name} value={addressOf(hit)}>
                <HitSummary hit={hit} />
              </Combobox.Option>
            ))}
            {resources?.map((resource) => (
              <Combobox.Option key={textOf(resource)} value={catalogAddress(resource)}>
                <HitSummary hit={{ name: textOf(resource), kind: resource.kind, columns: [] }} />
              </Combobox.Option>
            ))}
            {matches > 0 && (
              <Combobox.Option value={everything}>See all results, with filters</Combobox.Option>
            )}
          </Combobox.Options>
          <Text size="xs" c="dimmed" role="status">
            {!found && "The start of a word will do, and a typo is forgiven."}
            {found && matches === 0 && "Nothing that you can see matches."}
            {found &&
              matches > 0 &&
              `${found.more ? "Over " : ""}${counted(matches, "result")}. Choose with the arrow keys, and open with Enter.`}
          </Text>
        </Stack>
      </Combobox>
    </Dialog>
  );
}
