import { Stack } from "@mantine/core";
import { IconSitemap } from "@tabler/icons-react";
import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { answer, api } from "../../api/client";
import type { Dataset, Schemas } from "../../api/types";
import { DatasetLink } from "../../lists/cells";
import { ListTable } from "../../lists/ListTable";
import { Section } from "../../lists/Section";
import { Empty, Loaded } from "../../ui/states";

type Dependent = Schemas["DatasetsDependentsAnswer"]["dependents"][number];

interface Kind {
  title: string;
  description: string;
  Link: (props: { name: string }) => ReactNode;
}

const KINDS: Record<Dependent["kind"], Kind> = {
  dataset: {
    title: "Datasets",
    description:
      "Each has a relationship to this dataset's key. While they do, it cannot be trashed.",
    Link: DatasetLink,
  },
};

function OfKind({ kind, dependents }: { kind: Kind; dependents: Dependent[] }): ReactNode {
  if (dependents.length === 0) return null;
  return (
    <Section title={kind.title} description={kind.description}>
      <ListTable
        label={kind.title}
        items={dependents}
        keyOf={({ name }) => name}
        columns={{
          Name: ({ name }) => <kind.Link name={name} />,
          "Columns that it needs": ({ columns }) => columns.join(", "),
        }}
      />
    </Section>
  );
}

export function UsedByTab({ dataset: { name } }: { dataset: Dataset }): ReactNode {
  const query = useQuery({
    queryKey: ["dependents", name],
    queryFn: () => answer(api.GET("/datasets/{name}/dependents", { params: { path: { name } } })),
  });
  return (
    <Loaded query={query}>
      {({ dependents }) =>
        dependents.length === 0 ? (
          <Empty title="Nothing that you can see uses this dataset" icon={IconSitemap}>
            A dataset with a relationship to this one would be listed here.
          </Empty>
        ) : (
          <Stack gap="xl">
            {Object.entries(KINDS).map(([id, kind]) => (
              <OfKind key={id} kind={kind} dependents={dependents.filter((d) => d.kind === id)} />
            ))}
          </Stack>
        )
      }
    </Loaded>
  );
}
