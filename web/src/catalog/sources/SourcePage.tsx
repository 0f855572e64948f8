import { Button, Code, SimpleGrid } from "@mantine/core";
import { IconRadar2, IconSettings } from "@tabler/icons-react";
import { useQuery } from "@tanstack/react-query";
import { type ReactNode, useEffect, useState } from "react";
import { refreshAll } from "../../api/cache";
import type { Source } from "../../api/catalog";
import { answer, api } from "../../api/client";
import { About } from "../../dataset/overview/About";
import { Fact, Facts, Panel } from "../../dataset/overview/Panel";
import { notifyError } from "../../ui/notify";
import { Loaded } from "../../ui/states";
import { Time } from "../../ui/Time";
import { accessTabs, CatalogedHeader, PlaceTabs } from "../pageParts";
import { Contents } from "../resources/Contents";
import { TaggedList } from "../tags/TaggedList";
import { protocolLabel } from "./protocols";
import { isScanning, ScanBadge, Scans, sourceKey, useScan } from "./Scans";
import { SourceSettings } from "./SourceDialog";
import { VirtualFolders } from "./VirtualFolders";

const SCAN_POLL_MS = 1_500;

function Details({ source }: { source: Source }): ReactNode {
  return (
    <SimpleGrid type="container" cols={{ base: 1, "860px": 2 }}>
      <About dataset={source} />
      <Panel title="Details">
        <Facts>
          <Fact label="Store">{protocolLabel(source)}</Fact>
          {source.location && (
            <Fact label="Address">
              <Code>{source.location}</Code>
            </Fact>
          )}
          {source.connection && <Fact label="Connection">{source.connection}</Fact>}
          <Fact label="Created">
            <Time at={source.created_at} /> by {source.owner}
          </Fact>
        </Facts>
      </Panel>
    </SimpleGrid>
  );
}

function Found({ source }: { source: Source }): ReactNode {
  const { name, permissions } = source;
  const [isSetting, setSetting] = useState(false);
  const scan = useScan(name);
  const isBusy = isScanning(source);
  // A scan that someone else started changes the listings too.
  useEffect(() => () => void (isBusy && refreshAll()), [isBusy]);
  return (
    <>
      <CatalogedHeader heading={source} badges={<ScanBadge source={source} />}>
        {permissions.includes("maintain") && (
          <Button
            variant="default"
            leftSection={<IconSettings size={16} />}
            onClick={() => setSetting(true)}
          >
            Settings
          </Button>
        )}
        {permissions.includes("write") && (
          <Button
            leftSection={<IconRadar2 size={16} />}
            loading={scan.isPending}
            onClick={() => scan.mutate({}, { onError: notifyError })}
          >
            Scan
          </Button>
        )}
      </CatalogedHeader>
      <PlaceTabs
        name={name}
        tabs={[
          { path: "overview", label: "Browse", content: <Contents holder={source} /> },
          { path: "scans", label: "Scans", content: <Scans source={source} /> },
          { path: "folders", label: "Virtual folders", content: <VirtualFolders source={name} /> },
          { path: "tags", label: "Tags", content: <TaggedList name={name} /> },
          { path: "about", label: "About", content: <Details source={source} /> },
          ...accessTabs(source),
        ]}
      />
      {isSetting && <SourceSettings source={source} onClose={() => setSetting(false)} />}
    </>
  );
}

export function SourcePage({ name }: { name: string }): ReactNode {
  const query = useQuery({
    queryKey: sourceKey(name),
    queryFn: () => answer(api.GET("/sources/{name}", { params: { path: { name } } })),
    refetchInterval: ({ state: { data } }) => (data && isScanning(data) ? SCAN_POLL_MS : false),
  });
  return <Loaded query={query}>{(source) => <Found source={source} />}</Loaded>;
}
