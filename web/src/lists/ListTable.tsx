import { Button, Center, Group, Table, VisuallyHidden } from "@mantine/core";
import { type ReactNode, useState } from "react";
import classes from "./ListTable.module.css";

const ROWS_AT_A_TIME = 100;
const NUMBER_CELL = { ta: "right", pr: "xl" } as const;

interface ListTableProps<Item> {
  /** What a screen reader calls it. */
  label: string;
  items: Item[];
  keyOf: (item: Item) => string | number;
  /** Each heading, with how to show an item under it. */
  columns: Record<string, (item: Item) => ReactNode>;
  /** The headings of those that hold numbers. */
  numbers?: string[];
  /** So that tables with the same headings line up. */
  evenColumns?: boolean;
  /** The controls at a row's end. */
  actions?: (item: Item) => ReactNode;
  /** Fetches further items, if the server has more. */
  more?: { fetch: () => unknown; busy: boolean };
}

/** A row for each thing, a hundred at a time. */
export function ListTable<Item>(props: ListTableProps<Item>): ReactNode {
  const { label, items, keyOf, columns, numbers = [], actions, more } = props;
  const [most, setMost] = useState(ROWS_AT_A_TIME);
  const shown = more ? items : items.slice(0, most);
  const layoutOf = (heading: string) => numbers.includes(heading) && NUMBER_CELL;
  return (
    <div>
      <Table.ScrollContainer minWidth={480} type="native">
        <Table
          aria-label={label}
          layout={props.evenColumns ? "fixed" : undefined}
          style={{ overflowWrap: "break-word" }}
        >
          <Table.Thead className={classes.head}>
            <Table.Tr>
              {Object.keys(columns).map((heading) => (
                <Table.Th key={heading} {...layoutOf(heading)}>
                  {heading}
                </Table.Th>
              ))}
              {actions && (
                <Table.Th>
                  <VisuallyHidden>Actions</VisuallyHidden>
                </Table.Th>
              )}
            </Table.Tr>
          </Table.Thead>
          <Table.Tbody>
            {shown.map((item) => (
              <Table.Tr key={keyOf(item)}>
                {Object.entries(columns).map(([heading, cell]) => (
                  <Table.Td key={heading} {...layoutOf(heading)} maw="min(420px, 25vw)">
                    {cell(item)}
                  </Table.Td>
                ))}
                {actions && (
                  <Table.Td py={4}>
                    <Group gap={6} justify="flex-end" wrap="nowrap">
                      {actions(item)}
                    </Group>
                  </Table.Td>
                )}
              </Table.Tr>
            ))}
          </Table.Tbody>
        </Table>
      </Table.ScrollContainer>
      {(more ?? shown.length < items.length) && (
        <Center mt="sm">
          <Button
            size="xs"
            variant="default"
            loading={more?.busy}
            onClick={() => {
              setMost(shown.length + Math.max(ROWS_AT_A_TIME, more ? items.length : 0));
              more?.fetch();
            }}
          >
            Show more
          </Button>
        </Center>
      )}
    </div>
  );
}
