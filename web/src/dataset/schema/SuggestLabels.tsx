import type { ReactNode } from "react";
import { answer, api } from "../../api/client";
import type { Dataset, Schemas } from "../../api/types";
import type { DraftColumn } from "../../structure/draft";
import type { StructureDraft } from "../../structure/useStructureDraft";
import { Suggest } from "../../ui/Suggest";

type Labels = Schemas["SuggestionsLabelsAnswer"]["columns"];

/** An alias that only repeats the file's header is nobody's choice. */
const lacksAlias = ({ alias, header }: DraftColumn): boolean => !alias || alias === header;

function withLabels(column: DraftColumn, labels: Labels): DraftColumn {
  const suggested = labels.find(({ name }) => name === column.id);
  if (!suggested) return column;
  return {
    ...column,
    alias: lacksAlias(column) ? suggested.alias : column.alias,
    description: column.description ? column.description : suggested.description,
  };
}

interface SuggestLabelsProps {
  dataset: Dataset;
  editing: StructureDraft;
}

/** Fills in the aliases and descriptions that stored columns lack, and leaves the rest. */
export function SuggestLabels({ dataset, editing }: SuggestLabelsProps): ReactNode {
  const stored = new Set(dataset.structure?.columns.map(({ name }) => name));
  const columns = editing.draft.columns
    .filter((column) => stored.has(column.id) && (lacksAlias(column) || !column.description))
    .map(({ id }) => id);
  const params = { path: { name: dataset.name } };
  return (
    <Suggest
      label="Suggest aliases and descriptions"
      disabled={columns.length === 0}
      ask={(rules) =>
        answer(api.POST("/datasets/{name}/label-suggestions", { params, body: { columns, rules } }))
      }
      onSuggested={(labels) =>
        editing.change((draft) => ({
          ...draft,
          columns: draft.columns.map((column) => withLabels(column, labels.columns)),
        }))
      }
    />
  );
}
