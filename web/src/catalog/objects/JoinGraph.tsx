import type { ReactNode } from "react";
import { placeOf } from "../../api/catalog";
import { useDatasets } from "../../api/queries";
import { Graph } from "../../graph/Graph";
import { addressOf, catalogAddress } from "../../ui/addresses";
import { type Join, keyOfJoin, type Member, type SuggestedJoin } from "./joins";

interface JoinGraphProps {
  members: Member[];
  joins: Join[];
  /** Other ways in which they could be joined. */
  possible: SuggestedJoin[];
  height?: number;
  /** Whether a member's box opens it. */
  withLinks?: boolean;
}

export function JoinGraph(props: JoinGraphProps): ReactNode {
  const { members, joins, possible, height, withLinks } = props;
  const datasets = useDatasets().data;
  const boxes = members.map(({ alias, address }) => {
    const place = placeOf(address);
    const dataset = datasets?.find(({ name }) => name === address);
    const page = dataset ? addressOf(dataset) : catalogAddress(place);
    const kind = dataset?.kind ?? (place.path ? "file" : "linked");
    return {
      id: alias,
      kind,
      title: alias,
      detail: address,
      address: withLinks ? page : undefined,
    };
  });
  const arrowOf = (join: Join, remark = "") => ({
    id: keyOfJoin(join),
    from: join.from,
    to: join.to,
    label: join.from_fields.join(", ") + remark,
  });
  return (
    <Graph
      label="Join graph"
      direction="LR"
      height={height}
      boxes={boxes}
      arrows={[
        ...joins.map((join) => ({ ...arrowOf(join), isCurrent: true })),
        ...possible.map((join) => arrowOf(join, `? ${join.confidence}%`)),
      ]}
    />
  );
}
