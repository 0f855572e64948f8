import { Anchor, Badge, Group, Stack, Table, Text } from "@mantine/core";
import { type ReactNode, useState } from "react";
import { Link } from "react-router";
import { cellText } from "../rows/exactAnswer";
import { CodeEditor } from "../sql/CodeEditor";
import { datasetAddress } from "../ui/addresses";
import { sentenceCase } from "../ui/format";
import { CHECK_WORDS, type Structure } from "./draft";
import classes from "./structure.module.css";
import { ViewSwitch } from "./StructureEditor";
import { TypeLabel } from "./TypePicker";
import { useColumnPage } from "./useColumnPage";

function Rules({ structure }: { structure: Structure }): ReactNode {
  const { key = [], mode, refresh, checks = [], relationships = [] } = structure;
  const rules: Record<string, ReactNode[]> = {
    Key: key.length > 0 ? [key.join(", ")] : [],
    "Default mode": [sentenceCase(mode ?? "append")],
    "Expected refresh": refresh ? [sentenceCase(refresh)] : [],
    Checks: checks.map(
      ({ kind, columns, values = [] }) =>
        `${columns.join(", ")}: ${CHECK_WORDS[kind]} ${values.map(cellText).join(", ")}`,
    ),
    Relationships: relationships.map(({ columns, to }) => (
      <>
        {columns.join(", ")} points at{" "}
        <Anchor
          component={Link}
          to={datasetAddress({ name: to, kind: "delta" }, "schema")}
          underline="always"
          inherit
        >
          {to}
        </Anchor>
      </>
    )),
  };
  return (
    <Table
      aria-label="Rules"
      className={classes.columns}
      withRowBorders={false}
      verticalSpacing={4}
    >
      <Table.Tbody>
        {Object.entries(rules).map(([label, lines]) => (
          <Table.Tr key={label}>
            <Table.Th scope="row" w={150} fw={400} c="dimmed" style={{ verticalAlign: "top" }}>
              {label}
            </Table.Th>
            <Table.Td>
              {lines.length === 0 && "None"}
              {lines.map((line, position) => (
                <div key={position}>{line}</div>
              ))}
            </Table.Td>
          </Table.Tr>
        ))}
      </Table.Tbody>
    </Table>
  );
}

/** A structure that cannot be edited, as a table with its rules or as JSON. */
export function StructureView({ structure }: { structure: Structure }): ReactNode {
  const [asJson, setAsJson] = useState(false);
  const { shown, searchBox, pager } = useColumnPage(structure.columns);
  return (
    <Stack gap="sm">
      <ViewSwitch asJson={asJson} onChange={setAsJson}>
        {!asJson && searchBox}
      </ViewSwitch>
      {asJson ? (
        <CodeEditor
          language="json"
          label="Structure as JSON"
          value={JSON.stringify(structure, null, 2)}
          readOnly
        />
      ) : (
        <>
          <Table aria-label="Columns" className={classes.columns}>
            <Table.Thead className={classes.head}>
              <Table.Tr>
                <Table.Th>Name</Table.Th>
                <Table.Th>Alias</Table.Th>
                <Table.Th>Description</Table.Th>
                <Table.Th w={215}>Type</Table.Th>
                <Table.Th w={110}>Nulls</Table.Th>
              </Table.Tr>
            </Table.Thead>
            <Table.Tbody>
              {shown.map(({ name, alias, description, type, required }) => (
                <Table.Tr key={name}>
                  <Table.Td fw={500}>{name}</Table.Td>
                  <Table.Td>{alias}</Table.Td>
                  <Table.Td>{description}</Table.Td>
                  <Table.Td>
                    <TypeLabel type={type} />
                  </Table.Td>
                  <Table.Td>
                    {required ? (
                      <Badge>NOT NULL</Badge>
                    ) : (
                      <Text size="xs" c="dimmed">
                        Nullable
                      </Text>
                    )}
                  </Table.Td>
                </Table.Tr>
              ))}
            </Table.Tbody>
          </Table>
          <Group>{pager}</Group>
          <Rules structure={structure} />
        </>
      )}
    </Stack>
  );
}
