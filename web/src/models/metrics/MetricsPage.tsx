import { Anchor, Badge, Button, Code } from "@mantine/core";
import { IconChartBar, IconPlus } from "@tabler/icons-react";
import { type ReactNode, useState } from "react";
import { Link } from "react-router";
import { type Model, useModels } from "../../api/models";
import { Aside, DatasetLink, Titled } from "../../lists/cells";
import { ListTable } from "../../lists/ListTable";
import { addressOf } from "../../ui/addresses";
import { PageHeader } from "../../ui/PageHeader";
import { Empty, Loaded } from "../../ui/states";
import { MetricDialog, useMeasurable } from "./MetricDialog";

const COLUMNS: Record<string, (model: Model) => ReactNode> = {
  Metric: (model) => (
    <Titled
      title={
        <Anchor component={Link} to={addressOf(model)} inherit>
          {model.name}
        </Anchor>
      }
    >
      {model.metric?.description}
    </Titled>
  ),
  Definition: ({ metric }) =>
    metric ? (
      <>
        {metric.expression && <Code>{metric.expression}</Code>}
        <Aside>{metric.filter && `where ${metric.filter}`}</Aside>
      </>
    ) : (
      <Badge color="yellow">Not approved</Badge>
    ),
  Unit: ({ metric }) => metric?.unit,
  Dataset: ({ metric }) => metric && <DatasetLink name={metric.dataset} />,
};

export function MetricsPage(): ReactNode {
  const [isDefining, setDefining] = useState(false);
  const mayDefine = useMeasurable().length > 0;
  return (
    <>
      <PageHeader
        title="Metrics"
        description="Each is defined once, so that everyone who asks gets the same numbers."
      >
        {mayDefine && (
          <Button leftSection={<IconPlus size={16} />} onClick={() => setDefining(true)}>
            Define a metric
          </Button>
        )}
      </PageHeader>
      <Loaded query={useModels("metric")}>
        {(metrics) =>
          metrics.length === 0 ? (
            <Empty icon={IconChartBar} title="No metrics yet">
              A metric is a named aggregate over a dataset, such as revenue. It can then be asked
              for by any column or period.
            </Empty>
          ) : (
            <ListTable label="Metrics" items={metrics} keyOf={({ id }) => id} columns={COLUMNS} />
          )
        }
      </Loaded>
      {isDefining && <MetricDialog onClose={() => setDefining(false)} />}
    </>
  );
}
