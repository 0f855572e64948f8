import { Group, Table, Text } from "@mantine/core";
import type { ReactNode } from "react";
import { refusalOf } from "../api/error";
import type { Problem } from "../api/types";
import { CellValue } from "../rows/CellValue";
import { formatCount } from "../ui/format";
import { ErrorState, Prose } from "../ui/states";

function Problems({ problems }: { problems: Problem[] }): ReactNode {
  const namesFiles = new Set(problems.map(({ file }) => file)).size > 1;
  return (
    <Table.ScrollContainer
      type="native"
      minWidth={0}
      maxHeight={220}
      w="100%"
      bg="var(--mantine-color-body)"
      tabIndex={0}
      role="region"
      aria-label="Bad rows"
    >
      <Table fz="xs" verticalSpacing={4} stickyHeader style={{ overflowWrap: "normal" }}>
        <Table.Thead>
          <Table.Tr>
            {namesFiles && <Table.Th>File</Table.Th>}
            <Table.Th ta="right" w={60}>
              Line
            </Table.Th>
            <Table.Th>Column</Table.Th>
            <Table.Th>Value</Table.Th>
            <Table.Th>Problem</Table.Th>
          </Table.Tr>
        </Table.Thead>
        <Table.Tbody>
          {problems.map(({ file, line, column, value, detail }, index) => (
            <Table.Tr key={index}>
              {namesFiles && <Table.Td>{file}</Table.Td>}
              <Table.Td ta="right">{line > 0 && formatCount(line)}</Table.Td>
              <Table.Td>{column}</Table.Td>
              <Table.Td miw={160}>{value && <CellValue value={value} inFull />}</Table.Td>
              <Table.Td>
                <Prose>{detail}</Prose>
              </Table.Td>
            </Table.Tr>
          ))}
        </Table.Tbody>
      </Table>
    </Table.ScrollContainer>
  );
}

interface BadRowsProps {
  /** Any failure. It shows nothing for null. */
  error: unknown;
  /** Buttons for what to do next. */
  children?: ReactNode;
}

/** A refusal, with a table of the rows that caused it if there are any. */
export function BadRows({ error, children }: BadRowsProps): ReactNode {
  if (!error) return null;
  const { problems, counts = [] } = refusalOf(error);
  const total = counts.reduce((sum, { count }) => sum + count, 0);
  return (
    <ErrorState error={error}>
      {problems.length > 0 && <Problems problems={problems} />}
      {total > problems.length && (
        <Text size="xs">
          These are the first {problems.length} of {formatCount(total)} problems.
        </Text>
      )}
      {children && <Group gap="xs">{children}</Group>}
    </ErrorState>
  );
}
