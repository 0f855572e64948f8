import { Button, Group, Select, Stack, Text } from "@mantine/core";
import { useQueries } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { fetchResource, placeOf, useCataloged } from "../../api/catalog";
import { fetchDataset } from "../../api/queries";
import { columnNames } from "../../sql/useTables";
import type { Join, Member } from "./joins";

const MOST_SHOWN = 100;

/** Two fields that must be equal, each as ALIAS.FIELD. */
type Pair = [string, string];

const BLANK: Pair = ["", ""];

const aliasIn = (side: string): string => side.slice(0, side.indexOf("."));
const fieldIn = (side: string): string => side.slice(side.indexOf(".") + 1);

/** Every member's fields, as ALIAS.FIELD. */
function useSides(members: Member[]): string[] {
  const cataloged = useCataloged().data;
  const results = useQueries({
    queries: members.map(({ address }) => ({
      queryKey: ["member fields", address],
      enabled: cataloged !== undefined,
      queryFn: async () => {
        const place = placeOf(address);
        return cataloged?.some(({ name }) => name === place.name)
          ? (await fetchResource(place)).schema.map(({ name }) => name)
          : columnNames(await fetchDataset(address));
      },
    })),
  });
  return members.flatMap(({ alias }, index) =>
    (results[index]?.data ?? []).map((field) => `${alias}.${field}`),
  );
}

/** States one join, on one pair of fields or several. */
export function JoinForm(props: { members: Member[]; onAdd: (join: Join) => void }): ReactNode {
  const sides = useSides(props.members);
  const [pairs, setPairs] = useState([BLANK]);
  const [first = BLANK] = pairs;
  const isWhole = pairs.flat().every((side) => sides.includes(side));

  function select(pair: Pair, row: number, end: 0 | 1): ReactNode {
    // The first pair says which two members are joined, and the rest keep to those.
    const fits = (side: string): boolean =>
      row === 0
        ? aliasIn(side) !== aliasIn(first[1 - end]!)
        : aliasIn(side) === aliasIn(first[end]);
    return (
      <Select
        aria-label={`${end === 0 ? "Field" : "Equal to"} ${row + 1}`}
        placeholder="Choose a field"
        size="xs"
        flex={1}
        searchable
        limit={MOST_SHOWN}
        data={sides.filter(fits)}
        value={pair[end] || null}
        onChange={(side) => {
          const changed = pair.with(end, side ?? "") as Pair;
          setPairs(row === 0 ? [changed] : pairs.with(row, changed));
        }}
      />
    );
  }

  function add(): void {
    props.onAdd({
      from: aliasIn(first[0]),
      from_fields: pairs.map(([side]) => fieldIn(side)),
      to: aliasIn(first[1]),
      to_fields: pairs.map(([, side]) => fieldIn(side)),
    });
    setPairs([BLANK]);
  }

  return (
    <Stack gap={4}>
      {pairs.map((pair, row) => (
        <Group key={row} gap="xs" wrap="nowrap">
          {select(pair, row, 0)}
          <Text size="sm">=</Text>
          {select(pair, row, 1)}
        </Group>
      ))}
      <Group gap="xs" justify="flex-end">
        {pairs.length > 1 && (
          <Button size="xs" variant="subtle" onClick={() => setPairs(pairs.slice(0, -1))}>
            Drop the last pair
          </Button>
        )}
        <Button
          size="xs"
          variant="subtle"
          disabled={!isWhole}
          onClick={() => setPairs([...pairs, BLANK])}
        >
          And another pair
        </Button>
        <Button size="xs" variant="default" disabled={!isWhole} onClick={add}>
          Add join
        </Button>
      </Group>
    </Stack>
  );
}
