import type { ReactNode } from "react";
import { useParams } from "react-router";
import { NoSuchPage } from "../app/lost";
import { LinkTabs } from "../ui/LinkTabs";
import { PageHeader } from "../ui/PageHeader";
import { DataObjectList, LinkedList } from "./namedLists";
import { ResourceSearch } from "./resources/ResourceSearch";
import { SourceList } from "./sources/SourceList";
import { VirtualFolders } from "./sources/VirtualFolders";
import { Glossary } from "./tags/Glossary";
import { TaggedList } from "./tags/TaggedList";

const SECTIONS = [
  { path: "sources", label: "Sources", content: <SourceList /> },
  { path: "folders", label: "Virtual folders", content: <VirtualFolders /> },
  { path: "resources", label: "Find resources", content: <ResourceSearch /> },
  { path: "linked", label: "Linked datasets", content: <LinkedList /> },
  { path: "objects", label: "Data objects", content: <DataObjectList /> },
  { path: "tags", label: "Tags", content: <TaggedList /> },
  { path: "glossary", label: "Glossary", content: <Glossary /> },
];

export function CatalogPage(): ReactNode {
  const { section } = useParams();
  const open = SECTIONS.find(({ path }) => path === section);
  if (!open) return <NoSuchPage />;
  return (
    <>
      <PageHeader
        title="Catalog"
        description="Files and tables that stay where they are. varve only reads them."
      />
      <LinkTabs
        label="Catalog"
        tabs={SECTIONS}
        path={open.path}
        addressOf={(path) => `/catalog/${path}`}
      >
        {open.content}
      </LinkTabs>
    </>
  );
}
