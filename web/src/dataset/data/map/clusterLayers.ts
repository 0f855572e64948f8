// The two ways in which clusters are drawn.
import L from "leaflet";

import { counted } from "../../../ui/format";
import type { Cluster } from "./mapQueries";
import classes from "./MapView.module.css";

const BRIEF = new Intl.NumberFormat("en", { notation: "compact" });
const HEAT = ["#ffe066", "#ffc247", "#ff9a3c", "#f76b2f", "#e03131", "#a61e4d"];

export const HEAT_GRADIENT = `linear-gradient(to right, ${HEAT.join(", ")})`;

/** Each marker is a button, for the keyboard too. */
export function markerLayer(clusters: Cluster[], onChoose: (cluster: Cluster) => void): L.Layer {
  const markers = clusters.map((cluster) => {
    const { latitude, longitude, rows } = cluster;
    const size = rows === 1 ? 14 : Math.min(44, 22 + 4 * Math.log10(rows));
    const button = document.createElement("button");
    button.className = classes.marker ?? "";
    button.textContent = rows === 1 ? "" : BRIEF.format(rows);
    const where = `near ${latitude.toFixed(3)}, ${longitude.toFixed(3)}`;
    button.title = counted(rows, "row");
    button.ariaLabel = rows === 1 ? `1 row ${where}` : `${button.textContent} rows ${where}`;
    const icon = L.divIcon({ html: button, className: "", iconSize: [size, size] });
    return L.marker([latitude, longitude], { icon, keyboard: false }).on("click", () => {
      onChoose(cluster);
    });
  });
  return L.layerGroup(markers);
}

/** Discs that overlap, on a canvas that the page blurs. `clusters` are in rising order of rows. */
export function heatLayer(clusters: Cluster[], pixels: number, renderer: L.Renderer): L.Layer {
  const fewest = clusters[0]?.rows ?? 1;
  const range = Math.log((clusters.at(-1)?.rows ?? 1) / fewest);
  const share = (rows: number) => (range > 0 ? Math.log(rows / fewest) / range : 0.5);
  const discs = clusters.map(({ latitude, longitude, rows }) =>
    L.circleMarker([latitude, longitude], {
      renderer,
      radius: pixels * 0.8,
      stroke: false,
      interactive: false,
      fillOpacity: 0.9,
      fillColor: HEAT[Math.round(share(rows) * (HEAT.length - 1))],
    }),
  );
  return L.layerGroup(discs);
}
