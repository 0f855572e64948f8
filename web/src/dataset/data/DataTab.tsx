import { Alert, Button, Group, Stack, Text } from "@mantine/core";
import { IconEye, IconEyeOff } from "@tabler/icons-react";
import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { answer, api } from "../../api/client";
import { hasCode } from "../../api/error";
import type { Dataset } from "../../api/types";
import { Empty, Loaded } from "../../ui/states";
import { Explorer } from "./Explorer";
import { ObjectFiles } from "./ObjectFiles";
import { useViewState } from "./useViewState";

function Contents({ dataset, asUser }: { dataset: Dataset; asUser?: string }): ReactNode {
  if (!dataset.structure) {
    return (
      <Empty title="Its structure waits for approval">
        Data can be added once the first proposal is approved.
      </Empty>
    );
  }
  if (dataset.kind === "object") return <ObjectFiles dataset={dataset} asUser={asUser} />;
  return <Explorer dataset={dataset} asUser={asUser} />;
}

/** The dataset as the server would give it to `user`. Nothing can be changed or saved from here. */
function Preview(props: { name: string; user: string; onEnd: () => void }): ReactNode {
  const { name, user, onEnd } = props;
  const params = { path: { name }, query: { as_user: user } };
  const theirs = useQuery({
    queryKey: ["dataset", name, user],
    gcTime: 0,
    queryFn: () => answer(api.GET("/datasets/{name}", { params })),
  });
  return (
    <Stack gap="sm">
      <Alert color="yellow" py="xs">
        <Group gap="xs">
          <IconEye size={18} aria-hidden />
          <Text size="sm" flex={1}>
            You are previewing this data as <b>{user}</b> sees it.
          </Text>
          <Button size="xs" variant="default" onClick={onEnd}>
            End preview
          </Button>
        </Group>
      </Alert>
      {hasCode(theirs.error, "not_found") ? (
        <Empty icon={IconEyeOff} title={`${user} does not see this dataset`}>
          They have no role on it, or there is no such user.
        </Empty>
      ) : (
        <Loaded query={theirs}>{(dataset) => <Contents dataset={dataset} asUser={user} />}</Loaded>
      )}
    </Stack>
  );
}

export function DataTab({ dataset }: { dataset: Dataset }): ReactNode {
  const [{ asUser }, change] = useViewState();
  if (!asUser) return <Contents dataset={dataset} />;
  const end = () => change({ asUser: undefined });
  return <Preview key={asUser} name={dataset.name} user={asUser} onEnd={end} />;
}
