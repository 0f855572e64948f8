// How a graph draws its boxes and arrows. Whatever opens something is a real link.
import {
  BaseEdge,
  type Edge,
  EdgeLabelRenderer,
  type EdgeProps,
  Handle,
  type Node,
  type NodeProps,
  Position,
  useReactFlow,
} from "@xyflow/react";
import type { CSSProperties, FocusEvent, ReactNode } from "react";
import { Link } from "react-router";
import { KindIcon } from "../ui/kinds";
import classes from "./Graph.module.css";
import type { Route } from "./layout";

interface Part {
  id: string;
  /** What a click opens. */
  address?: string;
  isCurrent?: boolean;
}

export interface Box extends Part {
  kind: string;
  title: string;
  detail: string;
}

export interface Arrow extends Part {
  from: string;
  to: string;
  label: string;
}

export type BoxNode = Node<{ box: Box }>;
export type ArrowEdge = Edge<{ arrow: Arrow; route: Route }>;

interface FaceProps {
  part: Part;
  title: string;
  className?: string;
  style?: CSSProperties;
  children: ReactNode;
}

function Face({ part: { address, isCurrent }, className, ...face }: FaceProps): ReactNode {
  const flow = useReactFlow();
  const shared = { ...face, className: `nopan ${className}`, "aria-current": isCurrent };
  if (!address) return <div {...shared} />;

  function bringIntoView({ currentTarget }: FocusEvent<HTMLElement>): void {
    if (!currentTarget.matches(":focus-visible")) return;
    const { x, y, width, height } = currentTarget.getBoundingClientRect();
    const centre = flow.screenToFlowPosition({ x: x + width / 2, y: y + height / 2 });
    void flow.setCenter(centre.x, centre.y, { zoom: flow.getZoom() });
  }
  return <Link {...shared} to={address} draggable={false} onFocus={bringIntoView} />;
}

export function BoxView({ data: { box }, isConnectable }: NodeProps<BoxNode>): ReactNode {
  return (
    <>
      <Face part={box} title={box.title} className={classes.box}>
        <KindIcon kind={box.kind} size={20} />
        <span className={classes.words}>
          <span className={classes.title}>{box.title}</span>{" "}
          <span className={classes.detail}>{box.detail}</span>
        </span>
      </Face>
      <Handle
        type="target"
        position={Position.Top}
        className={classes.landing}
        isConnectable={isConnectable}
        isConnectableStart={false}
      />
      <Handle
        type="source"
        position={Position.Bottom}
        className={isConnectable ? classes.grip : classes.unseen}
        isConnectable={isConnectable}
        isConnectableEnd={false}
        title={isConnectable ? `Drag to link ${box.title}` : undefined}
      />
    </>
  );
}

export function ArrowView({ data, markerEnd }: EdgeProps<ArrowEdge>): ReactNode {
  if (!data) return null;
  const { arrow, route } = data;
  const place = { left: route.labelAt.x, top: route.labelAt.y, maxWidth: route.labelWidth + 24 };
  return (
    <>
      <BaseEdge
        path={route.path}
        markerEnd={markerEnd}
        className={arrow.isCurrent ? classes.currentLine : undefined}
      />
      {arrow.label && (
        <EdgeLabelRenderer>
          <Face part={arrow} title={arrow.label} className={classes.label} style={place}>
            {arrow.label}
          </Face>
        </EdgeLabelRenderer>
      )}
    </>
  );
}
