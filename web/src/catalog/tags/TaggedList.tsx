import { Badge, Group, SegmentedControl, Stack } from "@mantine/core";
import { IconTags } from "@tabler/icons-react";
import type { ReactNode } from "react";
import { useSearchParams } from "react-router";
import { WriteButton } from "../../admin/WriteButton";
import { textOf, useCataloged } from "../../api/catalog";
import { api } from "../../api/client";
import { useDatasets } from "../../api/queries";
import { Aside, DatasetLink } from "../../lists/cells";
import { ExportFindings } from "../../lists/ExportFindings";
import { ListTable } from "../../lists/ListTable";
import { usePages } from "../../lists/usePages";
import { sentenceCase } from "../../ui/format";
import { Empty, Loaded } from "../../ui/states";
import { PlaceLink } from "../cells";
import { TagChoice, useChoose, useFilter } from "../resources/filters";
import { decide, type Tagged } from "./useTags";

const STATES: Tagged["state"][] = ["suggested", "accepted", "rejected"];

const NONE: Record<Tagged["state"], string> = {
  suggested: "Scans suggest tags by the values' pattern, and by likeness to fields that have one.",
  accepted: "Accept a suggestion, or tag a field on its resource's page.",
  rejected: "A tag that is rejected is not suggested there again.",
};

function Decisions({ tagged }: { tagged: Tagged }): ReactNode {
  const { state, tag } = tagged;
  return (
    <>
      {state !== "accepted" && (
        <WriteButton write={() => decide("accept", tagged, tag)}>Accept</WriteButton>
      )}
      {state !== "rejected" && (
        <WriteButton write={() => decide("reject", tagged, tag)}>
          {state === "accepted" ? "Take off" : "Reject"}
        </WriteButton>
      )}
    </>
  );
}

/** What has a tag or is suggested one: in one source or virtual folder, or anywhere. */
export function TaggedList({ name }: { name?: string }): ReactNode {
  const [search] = useSearchParams();
  const choose = useChoose();
  const state = STATES.find((each) => each === search.get("state")) ?? "suggested";
  const request = { name, state, tag: useFilter().tag };
  const { query, more } = usePages(["tagged", request], (paging) =>
    api.GET("/tagged", { params: { query: { ...request, ...paging } } }),
  );
  const items = query.data?.flatMap((page) => page.tagged) ?? [];
  const datasets = useDatasets().data ?? [];
  const holders = [...datasets, ...(useCataloged().data ?? [])];
  const mayTag = (tagged: Tagged): boolean =>
    holders.some((each) => each.name === tagged.name && each.permissions.includes("curate"));
  return (
    <Stack gap="sm">
      <Group gap="xs">
        <SegmentedControl
          aria-label="State"
          data={STATES.map((value) => ({ value, label: sentenceCase(value) }))}
          value={state}
          onChange={(chosen) => choose("state", chosen)}
        />
        <TagChoice />
        <Group ml="auto">
          <ExportFindings listing="tagged.list" request={request} found={items} />
        </Group>
      </Group>
      <Loaded query={query}>
        {() =>
          items.length === 0 ? (
            <Empty icon={IconTags} title={`No ${state} tags`}>
              {NONE[state]}
            </Empty>
          ) : (
            <ListTable
              label="Tags"
              items={items}
              more={more}
              keyOf={(tagged) => JSON.stringify([textOf(tagged), tagged.field, tagged.tag])}
              numbers={["Confidence"]}
              columns={{
                On: (tagged) =>
                  datasets.some((dataset) => dataset.name === tagged.name) ? (
                    <DatasetLink name={tagged.name} tab="tags" />
                  ) : (
                    <PlaceLink to={tagged} label={textOf(tagged)} />
                  ),
                Field: ({ field }) => field || <Aside>As a whole</Aside>,
                Tag: ({ tag }) => <Badge variant="default">{tag}</Badge>,
                Confidence: ({ confidence }) => confidence && `${confidence}%`,
                Why: ({ reason, author }) => (
                  <>
                    {reason}
                    <Aside>{author && `${sentenceCase(state)} by ${author}`}</Aside>
                  </>
                ),
              }}
              actions={(tagged) => mayTag(tagged) && <Decisions tagged={tagged} />}
            />
          )
        }
      </Loaded>
    </Stack>
  );
}
