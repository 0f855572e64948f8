import { sql, SQLDialect } from "@codemirror/lang-sql";
import type { Extension } from "@codemirror/state";

// Only words that varve accepts, so that completion never offers CREATE or COPY.
const dialect = SQLDialect.define({
  doubleDollarQuotedStrings: true,
  caseInsensitiveIdentifiers: true,
  keywords:
    "all and anti any as asc asof between by case cast cross cube current delete desc distinct " +
    "else end except exclude exists filter first following from full group having ilike in inner " +
    "insert intersect interval into is join last lateral left like limit matched merge not nulls " +
    "offset on or order outer over partition pivot preceding qualify recursive right rollup row " +
    "rows sample select semi set then try_cast unbounded union unpivot update using values when " +
    "where window with",
  types: "bigint blob boolean date decimal double float integer json text time timestamp varchar",
  builtin:
    "abs arg_max arg_min avg ceil coalesce concat contains count count_if date_diff date_part " +
    "date_trunc dense_rank floor greatest lag lead least length list lower max median min now " +
    "nullif quantile_cont rank regexp_extract regexp_matches replace round row_number split_part " +
    "starts_with stddev strftime string_agg strptime substring sum trim unnest upper",
});

/** `tables` gives each table's columns. */
export function duckdbSql(tables: Record<string, string[]> = {}, defaultTable?: string): Extension {
  // Given as completions, dotted names are left unquoted.
  const schema = Object.fromEntries(
    Object.entries(tables).map(([table, columns]) => [
      table,
      columns.map((label) => ({ label, type: "property", boost: 1 })),
    ]),
  );
  return sql({ dialect, schema, defaultTable, upperCaseKeywords: true });
}
