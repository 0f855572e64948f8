// What lies under the points: the server's tiles if it names any, and else a bundled outline.
import type { Position } from "geojson";
import L from "leaflet";
import { feature } from "topojson-client";
import type { GeometryCollection, Topology } from "topojson-specification";
import atlas from "world-atlas/countries-50m.json?raw";

import { mapTiles } from "../../../app/page";

const ANTARCTICA = "010";

/** Carries a ring on past 180°, where it would otherwise be drawn back across the whole map. */
function unbroken(ring: Position[]): L.LatLngTuple[] {
  let previous = ring[0]?.[0] ?? 0;
  return ring.map(([longitude = 0, latitude = 0]) => {
    previous = longitude + 360 * Math.round((previous - longitude) / 360);
    return [latitude, previous];
  });
}

function outline(className: string | undefined): L.Layer {
  const world = JSON.parse(atlas) as Topology<{ countries: GeometryCollection }>;
  const shapes = feature(world, world.objects.countries).features.flatMap(({ id, geometry }) => {
    if (id === ANTARCTICA) return [];
    if (geometry.type === "Polygon") return [geometry.coordinates];
    return geometry.type === "MultiPolygon" ? geometry.coordinates : [];
  });
  const land = shapes.map((rings) => {
    const drawn = rings.map(unbroken);
    // Russia's ring may begin on the far side of 180°, and so end up a whole turn too far west.
    const turn = drawn[0]?.some(([, longitude]) => longitude < -270) ? 360 : 0;
    return drawn.map((ring) =>
      ring.map(([latitude, longitude]) => L.latLng(latitude, longitude + turn)),
    );
  });
  return L.polygon(land, { className, interactive: false, attribution: "Natural Earth" });
}

export function baseLayer(landClass: string | undefined): L.Layer {
  return mapTiles ? L.tileLayer(mapTiles, { noWrap: true }) : outline(landClass);
}
