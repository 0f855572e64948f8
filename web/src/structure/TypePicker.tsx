import { Combobox, Group, InputBase, ScrollArea, Switch, Text, useCombobox } from "@mantine/core";
import { useLocalStorage } from "@mantine/hooks";
import { IconLock, IconQuestionMark } from "@tabler/icons-react";
import { type ReactNode, useEffect, useState } from "react";
import { NARROWING_LOCK } from "./locks";
import { canonicalType, namesOf, TYPE_GROUPS, typeChoices } from "./typeNames";

function useArrowNames(): [boolean, (on: boolean) => void] {
  const [on, setOn] = useLocalStorage({
    key: "varve-arrow-names",
    defaultValue: false,
    getInitialValueInEffect: false,
  });
  return [on, setOn];
}

/** Turns every type on screen to its native Arrow name. */
export function ArrowNamesSwitch(): ReactNode {
  const [on, setOn] = useArrowNames();
  return <Switch size="xs" label="Arrow type names" checked={on} onChange={() => setOn(!on)} />;
}

function useTypeName(type: string): string {
  const [arrow] = useArrowNames();
  return namesOf(type)?.[arrow ? "arrow" : "plain"] ?? type;
}

export function TypeLabel({ type }: { type: string }): ReactNode {
  const name = useTypeName(type);
  const Picture = namesOf(type)?.icon ?? IconQuestionMark;
  return (
    <Group component="span" gap={6} wrap="nowrap" title={type}>
      <Picture size={15} color="var(--mantine-color-dimmed)" style={{ flex: "none" }} aria-hidden />
      <Text span inherit truncate>
        {name}
      </Text>
    </Group>
  );
}

interface TypePickerProps {
  /** What a screen reader calls it: "Type of amount". */
  label: string;
  value: string;
  onChange: (type: string) => void;
  /** The other types are locked, as ones that would narrow the column. */
  allows?: (type: string) => boolean;
}

function TypeOptions(props: Pick<TypePickerProps, "value" | "allows"> & { search: string }) {
  const { value, allows, search } = props;
  const sought = canonicalType(search);
  const types = typeChoices([value, sought]).filter((type) => {
    const names = namesOf(type);
    return [type, names?.plain, names?.arrow, names?.group].some((name = "") =>
      canonicalType(name).includes(sought),
    );
  });
  if (types.length === 0) return <Combobox.Empty>No type matches.</Combobox.Empty>;
  return TYPE_GROUPS.map((group) => (
    <Combobox.Group key={group} label={group}>
      {types
        .filter((type) => namesOf(type)?.group === group)
        .map((type) => {
          const locked = allows?.(type) === false;
          return (
            <Combobox.Option
              key={type}
              value={type}
              active={type === value}
              disabled={locked}
              aria-disabled={locked}
              fw={type === value ? 600 : undefined}
            >
              <Group justify="space-between" wrap="nowrap">
                <TypeLabel type={type} />
                {locked && <IconLock size={13} aria-hidden />}
              </Group>
            </Combobox.Option>
          );
        })}
    </Combobox.Group>
  ));
}

/** Grouped and searchable. A type that is spelled out, such as decimal(12,4), is offered too. */
export function TypePicker({ label, value, onChange, allows }: TypePickerProps): ReactNode {
  const name = useTypeName(value);
  const [search, setSearch] = useState("");
  const combobox = useCombobox({
    onDropdownOpen: () => combobox.focusSearchInput(),
    onDropdownClose: () => {
      setSearch("");
      combobox.focusTarget();
    },
  });
  const { selectFirstOption } = combobox;
  useEffect(() => {
    if (search) selectFirstOption();
  }, [search, selectFirstOption]);
  return (
    <Combobox
      store={combobox}
      width={280}
      position="bottom-start"
      shadow="md"
      keepMounted={false}
      onOptionSubmit={(type) => {
        onChange(type);
        combobox.closeDropdown();
      }}
    >
      <Combobox.Target targetType="button">
        <InputBase
          component="button"
          type="button"
          size="xs"
          pointer
          aria-label={`${label}: ${name}`}
          error={!namesOf(value)}
          rightSection={<Combobox.Chevron size="xs" />}
          rightSectionPointerEvents="none"
          onClick={() => combobox.toggleDropdown()}
        >
          <TypeLabel type={value} />
        </InputBase>
      </Combobox.Target>
      <Combobox.Dropdown>
        <Combobox.Search
          aria-label="Search types"
          placeholder="Search, or type decimal(12,4)"
          value={search}
          onChange={(event) => setSearch(event.currentTarget.value)}
        />
        <ScrollArea.Autosize mah={280} type="auto" viewportProps={{ tabIndex: 0 }}>
          <Combobox.Options aria-label="Types">
            <TypeOptions value={value} allows={allows} search={search} />
          </Combobox.Options>
        </ScrollArea.Autosize>
        {allows && (
          <Combobox.Footer fz="xs" c="dimmed">
            {NARROWING_LOCK}
          </Combobox.Footer>
        )}
      </Combobox.Dropdown>
    </Combobox>
  );
}
