import "@xyflow/react/base.css";
import { ActionIcon } from "@mantine/core";
import { IconFocusCentered, IconMinus, IconPlus } from "@tabler/icons-react";
import { Background, MarkerType, Panel, ReactFlow, useReactFlow } from "@xyflow/react";
import { type ReactNode, useMemo } from "react";
import classes from "./Graph.module.css";
import { arrange, BOX, type Direction, type Shape } from "./layout";
import { type Arrow, type ArrowEdge, ArrowView, type Box, type BoxNode, BoxView } from "./parts";

const NODE_TYPES = { box: BoxView };
const EDGE_TYPES = { arrow: ArrowView };
const FIT = { maxZoom: 1, padding: "7%" } as const;
const HEAD = { type: MarkerType.ArrowClosed, width: 16, height: 16, color: "#868e96" };

function Zoom(): ReactNode {
  const flow = useReactFlow();
  const control = (label: string, icon: ReactNode, act: () => Promise<unknown>): ReactNode => (
    <ActionIcon variant="default" aria-label={label} title={label} onClick={() => void act()}>
      {icon}
    </ActionIcon>
  );
  return (
    <Panel position="bottom-left">
      <ActionIcon.Group>
        {control("Zoom out", <IconMinus size={16} />, () => flow.zoomOut())}
        {control("Zoom in", <IconPlus size={16} />, () => flow.zoomIn())}
        {control("Show all", <IconFocusCentered size={16} />, () => flow.fitView(FIT))}
      </ActionIcon.Group>
    </Panel>
  );
}

interface GraphProps {
  /** What a screen reader calls it. */
  label: string;
  direction: Direction;
  boxes: Box[];
  /** Each must join two of the boxes. */
  arrows: Arrow[];
  /** By default it fills the window. */
  height?: number;
  /** With it, an arrow can be drawn from one box to another. */
  onDraw?: (from: string, to: string) => void;
}

/** Boxes and arrows, laid out automatically, which can be panned and zoomed. */
export function Graph(props: GraphProps): ReactNode {
  const { label, direction, boxes, arrows, height, onDraw } = props;
  // It is laid out and fitted again only when its shape changes, and not for a new selection.
  const shape = JSON.stringify({
    direction,
    boxes: boxes.map(({ id }) => id),
    arrows: arrows.map(({ from, to, label }) => ({ from, to, label })),
  } satisfies Shape);
  const { corners, routes } = useMemo(() => arrange(JSON.parse(shape) as Shape), [shape]);
  const nodes = boxes.map((box, index): BoxNode => ({
    ...BOX,
    id: box.id,
    type: "box",
    measured: BOX,
    position: corners[index]!,
    data: { box },
  }));
  const edges = arrows.map((arrow, index): ArrowEdge => ({
    id: arrow.id,
    type: "arrow",
    source: arrow.from,
    target: arrow.to,
    markerEnd: HEAD,
    domAttributes: { "aria-hidden": true },
    data: { arrow, route: routes[index]! },
  }));
  return (
    <section aria-label={label} className={classes.canvas} style={{ height }}>
      <ReactFlow
        key={shape}
        nodes={nodes}
        edges={edges}
        nodeTypes={NODE_TYPES}
        edgeTypes={EDGE_TYPES}
        fitView
        fitViewOptions={FIT}
        minZoom={0.1}
        nodesDraggable={false}
        nodesFocusable={false}
        edgesFocusable={false}
        elementsSelectable={false}
        nodesConnectable={onDraw !== undefined}
        connectOnClick={false}
        disableKeyboardA11y
        deleteKeyCode={null}
        panActivationKeyCode={null}
        onConnect={({ source, target }) => onDraw?.(source, target)}
      >
        <Background />
        <Zoom />
      </ReactFlow>
    </section>
  );
}
