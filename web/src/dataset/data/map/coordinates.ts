// Which of a result's columns may hold places on the earth.
import { type Heading, isNumber } from "../../../rows/columnTypes";
import { columnAt } from "../result";

export interface Coordinates {
  label: string;
  /** SQL expressions, in degrees. */
  latitude: string;
  longitude: string;
}

const LATITUDE = /(?<=^|_|\.)lat(itude)?(?=$|_|\.)/;
const LONGITUDE = /(?<=^|_|\.)(lng|lon(g(itude)?)?)(?=$|_|\.)/;
const GEOMETRY = /geom|geojson|location|point|position/i;

const degrees = (expression: string): string => `TRY_CAST(${expression} AS DOUBLE)`;
const inSnakeCase = (name: string): string =>
  name.replace(/(?<=[a-z])(?=[A-Z])/g, "_").toLowerCase();

/** Two columns whose names differ only as latitude and longitude do: pickup_lat, pickup_lng. */
function pairs(columns: Heading[]): Coordinates[] {
  const stems = (word: RegExp) =>
    columns.map(({ name, type }) => {
      const words = inSnakeCase(name);
      const fits = (isNumber(type) || type === "text") && word.test(words);
      return fits ? words.replace(word, "*") : undefined;
    });
  const longitudes = stems(LONGITUDE);
  return stems(LATITUDE).flatMap((stem, position) => {
    const partner = stem === undefined ? -1 : longitudes.indexOf(stem);
    if (partner < 0) return [];
    return {
      label: [position, partner].map((each) => columns[each]?.name).join(", "),
      latitude: degrees(columnAt(position)),
      longitude: degrees(columnAt(partner)),
    };
  });
}

/** GeoJSON, either whole in a column or, as a load leaves it, spread over dotted columns. */
function points(columns: Heading[]): Coordinates[] {
  return columns.flatMap(({ name, type }, position) => {
    const json = `TRY_CAST(${columnAt(position)} AS JSON)`;
    const isSpread = /(^|\.)coordinates$/.test(name) && !isNumber(type);
    if (!isSpread && type !== "json" && !(type === "text" && GEOMETRY.test(name))) return [];
    // Any other geometry has lists where a point has numbers, and gives null.
    const part = (index: string) =>
      degrees(`json_extract_string(${json}, '$${isSpread ? "" : ".coordinates"}[${index}]')`);
    return { label: name, latitude: part("1"), longitude: part("0") };
  });
}

/** The likeliest come first. Only the rows can tell which are real. */
export function candidateCoordinates(columns: Heading[]): Coordinates[] {
  return [...pairs(columns), ...points(columns)];
}
