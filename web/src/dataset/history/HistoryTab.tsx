import { Button, Group, Modal, Stack } from "@mantine/core";
import { IconEraser, IconGitCompare, IconHistory } from "@tabler/icons-react";
import type { ReactNode } from "react";
import { useSearchParams } from "react-router";
import { isUnfinished, JobTable } from "../../admin/JobTable";
import { api } from "../../api/client";
import { useMe } from "../../api/me";
import type { Dataset } from "../../api/types";
import { Section } from "../../lists/Section";
import { useDialog } from "../../lists/useDialog";
import { usePages } from "../../lists/usePages";
import { Empty, Loaded } from "../../ui/states";
import { Comparison } from "./Comparison";
import { EraseDialog, Erasures } from "./erasing";
import { MetadataHistory } from "./MetadataHistory";
import { VersionPreview } from "./VersionPreview";
import { VersionTable } from "./VersionTable";

const WIDE = "min(1200px, 94vw)";

/** A preview has the address ?version=N, and a comparison ?from=N&to=M. */
export function HistoryTab({ dataset }: { dataset: Dataset }): ReactNode {
  const { name } = dataset;
  const isOwner = useMe().permissions.includes("own");
  const erasing = useDialog();
  const [search, setSearch] = useSearchParams();
  const [previewed, from, to] = ["version", "from", "to"].map((field) => search.get(field));
  const { query, more } = usePages(
    ["versions", name],
    (paging) => api.GET("/datasets/{name}/versions", { params: { path: { name }, query: paging } }),
    ({ unlanded = [] }) => unlanded.some(isUnfinished),
  );
  const versions = query.data?.flatMap((page) => page.versions) ?? [];
  const unlanded = query.data?.[0]?.unlanded ?? [];
  const latest = Number(versions[0]?.version ?? 0);
  const compare = (version: number): void =>
    setSearch({ from: String(version - 1), to: String(version) });
  const close = (): void => setSearch({});
  return (
    <Stack gap="xl">
      {unlanded.length > 0 && (
        <Section title="Pending and failed changesets" description="These have made no version.">
          <JobTable label="Pending and failed changesets" jobs={unlanded} ofOneDataset />
        </Section>
      )}
      <Section
        title="Versions"
        description="Each load, edit or restore makes a version, which only an erasure changes."
        action={
          <Group gap="xs">
            {latest > 0 && isOwner && (
              <Button
                size="xs"
                variant="default"
                leftSection={<IconEraser size={15} aria-hidden />}
                onClick={() => erasing.show(<EraseDialog name={name} onClose={erasing.close} />)}
              >
                Erase rows
              </Button>
            )}
            {latest > 1 && (
              <Button
                size="xs"
                variant="default"
                leftSection={<IconGitCompare size={15} aria-hidden />}
                onClick={() => compare(latest)}
              >
                Compare versions
              </Button>
            )}
          </Group>
        }
      >
        <Erasures erasures={query.data?.[0]?.erasures ?? []} />
        <Loaded query={query}>
          {() =>
            latest === 0 ? (
              <Empty title="No versions yet" icon={IconHistory}>
                The first upload makes version 1.
              </Empty>
            ) : (
              <VersionTable
                dataset={dataset}
                versions={versions}
                more={more}
                onPreview={(version) => setSearch({ version: String(version) })}
                onCompare={compare}
              />
            )
          }
        </Loaded>
      </Section>
      <MetadataHistory dataset={dataset} />
      {erasing.dialog}
      <Modal opened={!!previewed} onClose={close} size={WIDE} title={`Version ${previewed ?? ""}`}>
        {previewed && <VersionPreview dataset={dataset} version={previewed} />}
      </Modal>
      <Modal opened={!!from && !!to} onClose={close} size={WIDE} title="Compare versions">
        {from && to && (
          <Comparison
            name={name}
            versions={versions}
            between={{ from, to }}
            onChange={(between) => setSearch(between, { replace: true })}
          />
        )}
      </Modal>
    </Stack>
  );
}
