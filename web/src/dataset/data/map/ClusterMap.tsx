import "leaflet/dist/leaflet.css";
import L from "leaflet";
import { type ReactNode, useEffect, useEffectEvent, useRef, useState } from "react";
import { ErrorState } from "../../../ui/states";
import { type Result, useAnswerOver } from "../result";
import { baseLayer } from "./baseMap";
import { heatLayer, markerLayer } from "./clusterLayers";
import type { Coordinates } from "./coordinates";
import { type Area, type Cluster, clusterOf, clustersQuery } from "./mapQueries";
import classes from "./MapView.module.css";

export type Drawing = "markers" | "heatmap";

const WORLD_PIXELS = 256;
const CLOSEST_ZOOM = 18;
const CLOSEST_FIRST_ZOOM = 9;
const MARKER_PIXELS = 72;
const LEAST_HEAT_PIXELS = 12;
const MOST_HEAT_SQUARES = 6_000;

interface Viewport {
  area: Area;
  degreesPerPixel: number;
  pixels: number;
}

function viewportOf(map: L.Map): Viewport {
  const bounds = map.getBounds();
  const { x, y } = map.getSize();
  // The projection ends near 85°, and what lies beyond is drawn at its edge.
  const latitude = (edge: number) => (Math.abs(edge) > 85 ? 90 * Math.sign(edge) : edge);
  return {
    area: {
      south: latitude(bounds.getSouth()),
      north: latitude(bounds.getNorth()),
      west: Math.max(-180, bounds.getWest()),
      east: Math.min(180, bounds.getEast()),
    },
    degreesPerPixel: 360 / (WORLD_PIXELS * 2 ** map.getZoom()),
    pixels: x * y,
  };
}

function fit(map: L.Map, { south, west, north, east }: Area, maxZoom: number): void {
  map.fitBounds(L.latLngBounds([south, west], [north, east]), { maxZoom, padding: [32, 32] });
}

interface ClusterMapProps {
  result: Result;
  place: Coordinates;
  /** What it shows at first. */
  extent: Area;
  drawing: Drawing;
  /** Called for a marker that no zoom can take apart. */
  onOpen: (cluster: Cluster) => void;
}

/** After each move, it asks the server for the clusters that are in sight. */
export function ClusterMap({ result, place, extent, drawing, onOpen }: ClusterMapProps): ReactNode {
  const element = useRef<HTMLDivElement>(null);
  const leaflet = useRef<{ map: L.Map; heat: L.Renderer; drawn: L.LayerGroup }>(null);
  const [viewport, setViewport] = useState<Viewport>();

  const showExtent = useEffectEvent((map: L.Map) => fit(map, extent, CLOSEST_FIRST_ZOOM));
  useEffect(() => {
    if (!element.current) return;
    // Leaflet finishes an animated zoom on a timer, which fails if the map has gone by then.
    const map = L.map(element.current, { minZoom: 1, maxZoom: CLOSEST_ZOOM, zoomAnimation: false });
    map.attributionControl.setPrefix(false);
    map.createPane("heat");
    map.on("moveend", () => setViewport(viewportOf(map)));
    showExtent(map);
    baseLayer(classes.land).addTo(map);
    leaflet.current = { map, heat: L.canvas({ pane: "heat" }), drawn: L.layerGroup().addTo(map) };
    return () => void map.remove();
  }, []);

  const square =
    drawing === "markers"
      ? MARKER_PIXELS
      : Math.max(LEAST_HEAT_PIXELS, Math.sqrt((viewport?.pixels ?? 0) / MOST_HEAT_SQUARES));
  const clusters = useAnswerOver(
    result,
    viewport && clustersQuery(result, place, viewport.area, square * viewport.degreesPerPixel),
  );

  const choose = useEffectEvent((map: L.Map, cluster: Cluster) => {
    const isOnePlace = cluster.south === cluster.north && cluster.west === cluster.east;
    if (isOnePlace || map.getZoom() === CLOSEST_ZOOM) onOpen(cluster);
    else fit(map, cluster, CLOSEST_ZOOM);
  });
  useEffect(() => {
    if (!leaflet.current || !clusters.data) return;
    const { map, heat, drawn } = leaflet.current;
    const found = clusters.data.rows.map(clusterOf);
    const layer =
      drawing === "markers"
        ? markerLayer(found, (cluster) => choose(map, cluster))
        : heatLayer(found, square, heat);
    drawn.clearLayers().addLayer(layer);
  }, [clusters.data, drawing, square]);

  return (
    <div aria-busy={clusters.isFetching}>
      <ErrorState error={clusters.error} onRetry={clusters.refetch} />
      <div ref={element} className={classes.map} role="region" aria-label="Map" />
    </div>
  );
}
