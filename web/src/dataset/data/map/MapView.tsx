import { Box, Group, NativeSelect, SegmentedControl, Stack, Text } from "@mantine/core";
import { type ReactNode, useState } from "react";
import { PagedGrid } from "../../../rows/PagedGrid";
import { counted } from "../../../ui/format";
import { Loaded } from "../../../ui/states";
import { type Result, useAnswerOver } from "../result";
import { ClusterMap, type Drawing } from "./ClusterMap";
import { HEAT_GRADIENT } from "./clusterLayers";
import type { Coordinates } from "./coordinates";
import { type Cluster, clusterOf, extentQuery, rowsQuery } from "./mapQueries";

const DRAWINGS: { value: Drawing; label: string }[] = [
  { value: "markers", label: "Markers" },
  { value: "heatmap", label: "Heatmap" },
];

function bringIntoView(element: HTMLElement | null): void {
  element?.scrollIntoView({ block: "nearest" });
}

function RowsAt(props: { result: Result; place: Coordinates; cluster: Cluster }): ReactNode {
  const { result, place, cluster } = props;
  return (
    <Loaded query={useAnswerOver(result, rowsQuery(result, place, cluster))}>
      {({ rows }) => (
        <Stack gap={4} ref={bringIntoView}>
          <Text size="sm" fw={600}>
            {rows.length < cluster.rows && `The first ${rows.length} of `}
            {counted(cluster.rows, "row")} at this marker
          </Text>
          <PagedGrid label="Rows at the marker" columns={result.columns} rows={rows} />
        </Stack>
      )}
    </Loaded>
  );
}

/** `places` are the columns that can be shown, and there is at least one. */
export default function MapView(props: { result: Result; places: Coordinates[] }): ReactNode {
  const { result, places } = props;
  const [label, setLabel] = useState<string>();
  const [drawing, setDrawing] = useState<Drawing>("markers");
  const [chosen, setChosen] = useState<Cluster>();
  const place = places.find((each) => each.label === label) ?? places[0];
  const extent = useAnswerOver(result, place && extentQuery(result, place));
  if (!place) return null;
  return (
    <Loaded query={extent}>
      {({ rows: [whole = []] }) => (
        <Stack gap="xs">
          <ClusterMap
            key={place.label}
            result={result}
            place={place}
            extent={clusterOf(whole)}
            drawing={drawing}
            onOpen={setChosen}
          />
          <Group gap="sm">
            <SegmentedControl
              size="xs"
              aria-label="Drawing"
              styles={{ label: { paddingInline: 12 } }}
              data={DRAWINGS}
              value={drawing}
              onChange={setDrawing}
            />
            {places.length > 1 && (
              <NativeSelect
                size="xs"
                aria-label="Coordinates"
                data={places.map((each) => each.label)}
                value={place.label}
                onChange={({ target }) => {
                  setLabel(target.value);
                  setChosen(undefined);
                }}
              />
            )}
            <Text size="sm" c="dimmed" flex={1}>
              {counted(clusterOf(whole).rows, "row")} with valid coordinates in {place.label}
            </Text>
            {drawing === "heatmap" && (
              <Group gap={6} fz="xs" c="dimmed">
                Fewer rows
                <Box w={90} h={8} bdrs="xs" style={{ background: HEAT_GRADIENT }} />
                More
              </Group>
            )}
          </Group>
          {chosen && <RowsAt result={result} place={place} cluster={chosen} />}
        </Stack>
      )}
    </Loaded>
  );
}
