// The SQL behind the map. The server gathers the points, so no answer grows with the rows.
import { cellNumber } from "../../../rows/exactAnswer";
import type { Statement } from "../../../sql/statement";
import { relationOf, type Result, statementOver } from "../result";
import type { Coordinates } from "./coordinates";

export interface Area {
  south: number;
  west: number;
  north: number;
  east: number;
}

/** Points that lie close together: their middle, their number and their bounds. */
export interface Cluster extends Area {
  latitude: number;
  longitude: number;
  rows: number;
}

const EARTH: Area = { south: -90, west: -180, north: 90, east: 180 };
const CLUSTER = "avg(lat), avg(lon), count(*), min(lat), min(lon), max(lat), max(lon)";
const ROWS_AT_A_PLACE = 100;

/** Its parameters are an Area's. It is never true of NaN. */
function within({ latitude, longitude }: Coordinates): string {
  return `${latitude} BETWEEN $south AND $north AND ${longitude} BETWEEN $west AND $east`;
}

function pointsOf(result: Result, place: Coordinates): string {
  return `(SELECT ${place.latitude} AS lat, ${place.longitude} AS lon
           FROM ${relationOf(result)} WHERE ${within(place)})`;
}

/** One row, which says of each candidate whether any row has valid coordinates in it. */
export function validityQuery(result: Result, candidates: Coordinates[]): Statement {
  const tests = candidates.map((place) => `EXISTS ${pointsOf(result, place)}`);
  return statementOver(result, `SELECT ${tests.join(", ")}`, { ...EARTH });
}

/** Every valid point, as one cluster. */
export function extentQuery(result: Result, place: Coordinates): Statement {
  return statementOver(result, `SELECT ${CLUSTER} FROM ${pointsOf(result, place)}`, { ...EARTH });
}

/** A cluster for each square of `step` degrees, as the Mercator projection draws squares. */
export function clustersQuery(
  result: Result,
  place: Coordinates,
  area: Area,
  step: number,
): Statement {
  const northing = "degrees(ln(tan(radians(45 + least(85, greatest(-85, lat)) / 2))))";
  const sql = `SELECT ${CLUSTER} FROM ${pointsOf(result, place)}
    GROUP BY floor(lon / CAST($step AS DOUBLE)), floor(${northing} / CAST($step AS DOUBLE))
    ORDER BY 3, 1, 2`;
  return statementOver(result, sql, { ...area, step });
}

/** The first of a cluster's rows, whole. */
export function rowsQuery(result: Result, place: Coordinates, cluster: Cluster): Statement {
  const { south, west, north, east } = cluster;
  const sql = `FROM ${relationOf(result)} WHERE ${within(place)} LIMIT ${String(ROWS_AT_A_PLACE)}`;
  return statementOver(result, sql, { south, west, north, east });
}

export function clusterOf(row: unknown[]): Cluster {
  const at = (position: number) => cellNumber(row[position]);
  return {
    latitude: at(0),
    longitude: at(1),
    rows: at(2),
    south: at(3),
    west: at(4),
    north: at(5),
    east: at(6),
  };
}
