import { Checkbox, Input, SimpleGrid, Stack, Text } from "@mantine/core";
import { useMutation, useQuery } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { useNavigate } from "react-router";
import { queryClient } from "../../api/cache";
import type { DataObject } from "../../api/catalog";
import { api } from "../../api/client";
import { useDatasets } from "../../api/queries";
import { holdsRows } from "../../dataset/kinds";
import { catalogAddress } from "../../ui/addresses";
import { FormDialog } from "../../ui/FormDialog";
import { Empty, ErrorState } from "../../ui/states";
import { MemberList } from "../MemberList";
import { ResourcePicker } from "../resources/ResourcePicker";
import { useNewName } from "../useNewName";
import { JoinForm } from "./JoinForm";
import { JoinGraph } from "./JoinGraph";
import {
  describeJoin,
  type Join,
  keyOfJoin,
  statedJoin,
  statedMember,
  type SuggestedJoin,
  suggestionsAmong,
  unusedAmong,
} from "./joins";

const GRAPH_HEIGHT = 420;

interface JoinChoicesProps {
  suggested: SuggestedJoin[];
  joins: Join[];
  onChange: (joins: Join[]) => void;
}

/** The suggestions keep their order as they are ticked. Those that were stated follow them. */
function JoinChoices({ suggested, joins, onChange }: JoinChoicesProps): ReactNode {
  const offered = new Set(suggested.map(keyOfJoin));
  const chosen = new Set(joins.map(keyOfJoin));
  const choice = (join: Join, description: string): ReactNode => {
    const key = keyOfJoin(join);
    return (
      <Checkbox
        key={key}
        label={describeJoin(join)}
        description={description}
        checked={chosen.has(key)}
        onChange={({ target }) =>
          onChange(
            target.checked ? [...joins, join] : joins.filter((each) => keyOfJoin(each) !== key),
          )
        }
      />
    );
  };
  return (
    <>
      {suggested.map((join) =>
        choice(
          join,
          `${join.confidence}% likely. ${join.overlap}% of the values match. ${join.reason}`,
        ),
      )}
      {joins.filter((join) => !offered.has(keyOfJoin(join))).map((join) => choice(join, "Stated"))}
    </>
  );
}

interface DataObjectDialogProps {
  /** The one to change. With none, it makes one. */
  object?: DataObject;
  onClose: () => void;
}

export function DataObjectDialog({ object, onClose }: DataObjectDialogProps): ReactNode {
  const navigate = useNavigate();
  const { name, collection, isUsable, fields } = useNewName(object);
  const [members, setMembers] = useState(object?.members ?? []);
  const [joins, setJoins] = useState(object?.joins ?? []);
  const [keepsUnmatched, setKeepsUnmatched] = useState(object?.keep_unmatched ?? false);
  const datasets = useDatasets().data?.filter((dataset) => dataset.id && holdsRows(dataset));
  const stated = members.map(statedMember);
  const suggestions = useQuery({ ...suggestionsAmong(stated), enabled: members.length > 1 });
  const suggested = suggestions.data?.joins ?? [];
  // The server gives a new member its alias.
  const adding = useMutation({
    mutationFn: (address: string) => queryClient.fetchQuery(suggestionsAmong([...stated, address])),
    onSuccess: (graph) => {
      queryClient.setQueryData(suggestionsAmong(graph.members.map(statedMember)).queryKey, graph);
      setMembers(graph.members);
    },
  });

  function remove(position: number): void {
    const alias = members[position]?.alias;
    setMembers(members.toSpliced(position, 1));
    setJoins(joins.filter(({ from, to }) => from !== alias && to !== alias));
  }

  function state(join: Join): void {
    setJoins([...joins.filter((each) => keyOfJoin(each) !== keyOfJoin(join)), join]);
  }

  async function save(): Promise<void> {
    const joining = {
      members: stated,
      join: joins.map(statedJoin),
      keep_unmatched: keepsUnmatched,
    };
    const body = { ...joining, collection };
    await api.PUT("/data-objects/{name}", { params: { path: { name } }, body });
    if (!object) await navigate(catalogAddress({ name }));
  }

  return (
    <FormDialog
      title={object ? `Edit ${name}` : "Add a data object"}
      action="Save"
      size={1200}
      disabled={!isUsable || joins.length === 0}
      onSubmit={save}
      onClose={onClose}
    >
      <SimpleGrid cols={{ base: 1, md: 2 }} spacing="lg">
        <Stack>
          {fields}
          <Input.Wrapper label="Members" labelElement="div">
            <Stack gap={4}>
              <MemberList
                labels={members.map(({ alias, address }) => `${alias}: ${address}`)}
                onRemove={remove}
              />
              <ResourcePicker
                label="Add a member"
                kinds={["file", "file_set", "table", "view", "linked"]}
                datasets={datasets?.map((dataset) => dataset.name)}
                disabled={adding.isPending}
                onPick={(address) => adding.mutate(address)}
              />
              <ErrorState error={adding.error ?? suggestions.error} />
            </Stack>
          </Input.Wrapper>
          {members.length > 1 && (
            <Input.Wrapper label="Joins" labelElement="div">
              <Stack gap="xs" mt={4}>
                {suggestions.isSuccess && suggested.length === 0 && (
                  <Text size="sm" c="dimmed">
                    Their tags and values suggest none. State one here.
                  </Text>
                )}
                <JoinChoices suggested={suggested} joins={joins} onChange={setJoins} />
                <JoinForm members={members} onAdd={state} />
                <Checkbox
                  label={`Keep every record of ${members[0]?.alias}, matched or not`}
                  checked={keepsUnmatched}
                  onChange={({ target }) => setKeepsUnmatched(target.checked)}
                />
              </Stack>
            </Input.Wrapper>
          )}
        </Stack>
        {members.length === 0 ? (
          <Empty title="Add two members or more">
            Joins are suggested from the tags and the values that they share.
          </Empty>
        ) : (
          <JoinGraph
            members={members}
            joins={joins}
            possible={unusedAmong(suggested, joins)}
            height={GRAPH_HEIGHT}
          />
        )}
      </SimpleGrid>
    </FormDialog>
  );
}
