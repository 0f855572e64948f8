import { Button, Modal, Stack } from "@mantine/core";
import { IconGitCompare, IconHistory } from "@tabler/icons-react";
import type { ReactNode } from "react";
import { useSearchParams } from "react-router";
import { isUnfinished, JobTable } from "../../admin/JobTable";
import { api } from "../../api/client";
import type { Dataset } from "../../api/types";
import { Section } from "../../lists/Section";
import { usePages } from "../../lists/usePages";
import { Empty, Loaded } from "../../ui/states";
import { Comparison } from "./Comparison";
import { MetadataHistory } from "./MetadataHistory";
import { VersionPreview } from "./VersionPreview";
import { VersionTable } from "./VersionTable";

const WIDE = "min(1200px, 94vw)";

/** A preview has the address ?version=N, and a comparison ?from=N&to=M. */
export function HistoryTab({ dataset }: { dataset: Dataset }): ReactNode {
  const { name } = dataset;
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
        description="Each load, edit or restore makes a version, which never changes."
        action={
          latest > 1 && (
            <Button
              size="xs"
              variant="default"
              leftSection={<IconGitCompare size={15} aria-hidden />}
              onClick={() => compare(latest)}
            >
              Compare versions
            </Button>
          )
        }
      >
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
