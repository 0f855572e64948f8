import { Code, Stack, Text } from "@mantine/core";
import { IconChartBar } from "@tabler/icons-react";
import { type ReactNode, useState } from "react";
import type { ModelItem } from "../../browse/items";
import { DatasetLink } from "../../lists/cells";
import { LatestProposal } from "../../structure/LatestProposal";
import { EditButton } from "../../ui/EditButton";
import { Empty } from "../../ui/states";
import { ModelHeader } from "../ModelHeader";
import { ModelScreen } from "../ModelScreen";
import { MetricAnswer } from "./MetricAnswer";
import { type Metric, MetricDialog } from "./MetricDialog";
import { QuestionControls } from "./QuestionControls";

function InWords({ metric: { expression, filter, dataset, unit } }: { metric: Metric }): ReactNode {
  return (
    <Text size="sm" style={{ overflowWrap: "anywhere" }}>
      {expression ? <Code>{expression}</Code> : "An aggregate"} over <DatasetLink name={dataset} />
      {filter && (
        <>
          {" "}
          where <Code>{filter}</Code>
        </>
      )}
      {unit && `, in ${unit}`}
    </Text>
  );
}

function DefinedMetric({ item }: { item: ModelItem }): ReactNode {
  const { name, metric, permissions } = item;
  const [isRedefining, setRedefining] = useState(false);
  const mayPropose = permissions.includes("propose");
  return (
    <>
      <ModelHeader item={item}>
        {mayPropose && <EditButton onClick={() => setRedefining(true)}>Redefine</EditButton>}
      </ModelHeader>
      <Stack>
        {mayPropose && <LatestProposal name={name} held={permissions} />}
        {metric ? (
          <>
            <InWords metric={metric} />
            <QuestionControls metric={metric} />
            <MetricAnswer name={name} metric={metric} />
          </>
        ) : (
          <Empty icon={IconChartBar} title="It is not approved">
            It can be asked once an owner or an admin approves its definition.
          </Empty>
        )}
      </Stack>
      {isRedefining && (
        <MetricDialog name={name} metric={metric} onClose={() => setRedefining(false)} />
      )}
    </>
  );
}

export function MetricPage(): ReactNode {
  return <ModelScreen kind="metric">{(item) => <DefinedMetric item={item} />}</ModelScreen>;
}
