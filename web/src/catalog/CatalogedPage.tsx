import type { ReactNode } from "react";
import { useParams, useSearchParams } from "react-router";
import { type Heading, useCataloged } from "../api/catalog";
import { PageHeader } from "../ui/PageHeader";
import { Empty, Loaded, Loading } from "../ui/states";
import { LinkedPage } from "./linked/LinkedPage";
import { DataObjectPage } from "./objects/DataObjectPage";
import { ResourcePage } from "./resources/ResourcePage";
import { FolderPage } from "./sources/FolderPage";
import { SourcePage } from "./sources/SourcePage";

function PageOf({ heading, path }: { heading: Heading; path: string }): ReactNode {
  if (path) return <ResourcePage holder={heading} path={path} />;
  if (heading.kind === "source") return <SourcePage name={heading.name} />;
  if (heading.kind === "linked") return <LinkedPage name={heading.name} />;
  if (heading.kind === "data_object") return <DataObjectPage heading={heading} />;
  return <FolderPage name={heading.name} />;
}

/** Whatever the address names: a thing of any cataloged kind, or with `path` a resource in it. */
export function CatalogedPage(): ReactNode {
  const { name = "" } = useParams();
  const path = useSearchParams()[0].get("path") ?? "";
  const query = useCataloged();
  return (
    <Loaded query={query}>
      {(headings) => {
        const heading = headings.find((each) => each.name === name);
        if (heading) return <PageOf key={`${name}/${path}`} heading={heading} path={path} />;
        if (query.isFetching) return <Loading />;
        return (
          <>
            <PageHeader title={name} />
            <Empty title="The catalog has nothing of that name">
              It may be in the trash, or not shared with you.
            </Empty>
          </>
        );
      }}
    </Loaded>
  );
}
