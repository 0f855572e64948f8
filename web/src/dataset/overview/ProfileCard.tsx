import { Group, Paper, Text, Title } from "@mantine/core";
import type { ReactNode } from "react";
import type { Schemas } from "../../api/types";
import { CellValue } from "../../rows/CellValue";
import { cellText } from "../../rows/exactAnswer";
import { counted, formatCount } from "../../ui/format";
import classes from "./overview.module.css";

type ColumnProfile = Schemas["DatasetsProfileAnswer"]["columns"][number];

const VALUES_SHOWN = 4;
const ROUGHLY = new Intl.NumberFormat("en", { maximumSignificantDigits: 2 });

function Histogram({ column }: { column: ColumnProfile }): ReactNode {
  const { histogram, type } = column;
  const tallest = Math.max(...histogram);
  const [min, max] = [cellText(column.min), cellText(column.max)];
  const spansDays = type === "timestamp" && min.slice(0, 10) !== max.slice(0, 10);
  const brief = (end: string) => (spansDays ? end.slice(0, 10) : end);
  return (
    <div>
      <div
        className={classes.histogram}
        role="img"
        aria-label={`Rows in equal steps from ${min} to ${max}: ${histogram.join(", ")}`}
      >
        {histogram.map((count, step) => (
          <div
            key={step}
            title={counted(count, "row")}
            style={{ height: count && `max(2px, ${(100 * count) / tallest}%)` }}
          />
        ))}
      </div>
      <Group justify="space-between" wrap="nowrap" gap="xs">
        {[min, max].map((end, index) => (
          <Text key={index} size="xs" truncate title={end}>
            {brief(end)}
          </Text>
        ))}
      </Group>
    </div>
  );
}

function Commonest({ column }: { column: ColumnProfile }): ReactNode {
  const most = column.commonest[0]?.count ?? 1;
  return (
    <ul className={classes.commonest} aria-label="Commonest values">
      {column.commonest.slice(0, VALUES_SHOWN).map(({ value, count }, index) => (
        <li key={index} style={{ backgroundSize: `${(100 * count) / most}% 100%` }}>
          <span>
            <CellValue value={value} />
          </span>
          <span>{formatCount(count)}</span>
        </li>
      ))}
    </ul>
  );
}

function blankShare(blanks: number, rows: number): string {
  if (blanks === 0) return "no blanks";
  if (blanks === rows) return "all blank";
  const percent = Math.round((100 * blanks) / rows);
  return `${percent < 1 ? "under 1" : percent > 99 ? "over 99" : percent}% blank`;
}

/** The spread of a column that has many numbers or times, and else its commonest values. */
export function ProfileCard({ column, rows }: { column: ColumnProfile; rows: number }): ReactNode {
  const { name, type, blanks, distinct, estimated, histogram } = column;
  const isSpread = histogram.length > 1 && distinct > VALUES_SHOWN;
  return (
    <Paper withBorder p="sm" className={classes.card} role="group" aria-label={name}>
      <Group justify="space-between" align="baseline" wrap="nowrap" gap="xs">
        <Title order={3} title={name} className={classes.name}>
          {name}
        </Title>
        <Text size="xs" c="dimmed" flex="none">
          {type}
        </Text>
      </Group>
      {isSpread ? <Histogram column={column} /> : <Commonest column={column} />}
      <Text size="xs" c="dimmed" title={counted(blanks, "blank")}>
        {estimated ? `About ${ROUGHLY.format(distinct)}` : formatCount(distinct)} distinct ·{" "}
        {blankShare(blanks, rows)}
      </Text>
    </Paper>
  );
}
