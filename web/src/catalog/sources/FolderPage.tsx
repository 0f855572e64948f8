import { SimpleGrid } from "@mantine/core";
import { type ReactNode, useState } from "react";
import { type Folder, useFolders } from "../../api/catalog";
import { About } from "../../dataset/overview/About";
import { Fact, Facts, Panel } from "../../dataset/overview/Panel";
import { EditButton } from "../../ui/EditButton";
import { Loaded } from "../../ui/states";
import { Time } from "../../ui/Time";
import { Patterns, PlaceLink } from "../cells";
import { accessTabs, CatalogedHeader, PlaceTabs } from "../pageParts";
import { Contents } from "../resources/Contents";
import { TaggedList } from "../tags/TaggedList";
import { FolderDialog } from "./FolderDialog";

function Details({ folder }: { folder: Folder }): ReactNode {
  return (
    <SimpleGrid type="container" cols={{ base: 1, "860px": 2 }}>
      <About dataset={folder} />
      <Panel title="Details">
        <Facts>
          {folder.source && (
            <Fact label="Source">
              <PlaceLink to={{ name: folder.source }} />
            </Fact>
          )}
          <Fact label="Includes">
            <Patterns of={folder.include} otherwise="Everything" />
          </Fact>
          <Fact label="Excludes">
            <Patterns of={folder.exclude} otherwise="Nothing" />
          </Fact>
          <Fact label="Created">
            <Time at={folder.created_at} /> by {folder.owner}
          </Fact>
        </Facts>
      </Panel>
    </SimpleGrid>
  );
}

function Found({ folder, source }: { folder: Folder; source?: Folder }): ReactNode {
  const [isEditing, setEditing] = useState(false);
  const mayEdit = folder.permissions.includes("write") && source?.permissions.includes("share");
  return (
    <>
      <CatalogedHeader heading={folder}>
        {mayEdit && <EditButton onClick={() => setEditing(true)}>Edit patterns</EditButton>}
      </CatalogedHeader>
      <PlaceTabs
        name={folder.name}
        tabs={[
          { path: "overview", label: "Browse", content: <Contents holder={folder} /> },
          { path: "tags", label: "Tags", content: <TaggedList name={folder.name} /> },
          { path: "about", label: "About", content: <Details folder={folder} /> },
          ...accessTabs(folder),
        ]}
      />
      {isEditing && (
        <FolderDialog sources={[folder.source]} folder={folder} onClose={() => setEditing(false)} />
      )}
    </>
  );
}

export function FolderPage({ name }: { name: string }): ReactNode {
  return (
    <Loaded query={useFolders()}>
      {(folders) => {
        const folder = folders.find((each) => each.name === name);
        const source = folders.find((each) => each.name === folder?.source);
        return folder && <Found folder={folder} source={source} />;
      }}
    </Loaded>
  );
}
