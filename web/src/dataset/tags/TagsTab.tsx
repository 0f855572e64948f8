import { Button } from "@mantine/core";
import { IconSparkles, IconTags } from "@tabler/icons-react";
import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { allPages, answer, api } from "../../api/client";
import type { Dataset } from "../../api/types";
import { useWrite } from "../../api/useWrite";
import { TagEditor } from "../../catalog/tags/TagEditor";
import type { Tagged } from "../../catalog/tags/useTags";
import { Titled } from "../../lists/cells";
import { ListTable } from "../../lists/ListTable";
import { Section } from "../../lists/Section";
import { counted } from "../../ui/format";
import { notifyDone, notifyError } from "../../ui/notify";
import { Empty, Loaded } from "../../ui/states";
import { holdsRows } from "../kinds";

function ColumnTags({
  dataset: { name, structure, permissions },
}: {
  dataset: Dataset;
}): ReactNode {
  const mayTag = permissions.includes("curate");
  const query = useQuery({
    queryKey: ["column tags", name],
    queryFn: () =>
      allPages(
        (paging) => api.GET("/tagged", { params: { query: { name, ...paging } } }),
        (page) => page.tagged,
      ),
  });
  const suggest = useWrite(
    () => answer(api.POST("/tagged/{name}/suggestions", { params: { path: { name } } })),
    ({ tagged }) => notifyDone(`${counted(tagged.length, "suggestion")} to decide on.`),
  );

  function editor(all: Tagged[], field: string): ReactNode {
    const those = (state: Tagged["state"]): Tagged[] =>
      all.filter((tagged) => tagged.field === field && tagged.state === state);
    return (
      <TagEditor
        on={{ name, path: "", field }}
        tags={those("accepted").map(({ tag }) => tag)}
        suggested={those("suggested").map((tagged) => ({ confidence: 0, reason: "", ...tagged }))}
        mayTag={mayTag}
      />
    );
  }

  return (
    <Section
      title="Column tags"
      description="Tags from the glossary. Searches find them, and a policy may mask them."
      action={
        mayTag && (
          <Button
            size="xs"
            leftSection={<IconSparkles size={15} aria-hidden />}
            loading={suggest.isPending}
            onClick={() => suggest.mutate(undefined, { onError: notifyError })}
          >
            Suggest tags
          </Button>
        )
      }
    >
      <Loaded query={query}>
        {(all) => (
          <ListTable
            label="Column tags"
            items={structure?.columns ?? []}
            keyOf={(column) => column.name}
            evenColumns
            columns={{
              Column: (column) => <Titled title={column.name} />,
              Type: ({ type }) => type,
              Tags: (column) => editor(all, column.name),
            }}
          />
        )}
      </Loaded>
    </Section>
  );
}

export function TagsTab({ dataset }: { dataset: Dataset }): ReactNode {
  if (holdsRows(dataset) && dataset.structure) return <ColumnTags dataset={dataset} />;
  return (
    <Empty icon={IconTags} title="It has no columns to tag">
      The dataset's own tags are on its Overview.
    </Empty>
  );
}
