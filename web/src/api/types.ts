// Names for the types in schema.d.ts, which `make lint` generates from the OpenAPI document.
import type { components, operations } from "./schema";

/** `Schemas["DatasetsShowAnswer"]` is the answer of the operation `datasets.show`. */
export type Schemas = components["schemas"];

/** An operation's JSON request, less the fields in its path: `Body<"datasets.load">`. */
export type Body<Name extends keyof operations> =
  NonNullable<operations[Name]["requestBody"]> extends { content: { "application/json": infer T } }
    ? T
    : never;

export type Job = Schemas["Job"];
export type Refusal = Schemas["Error"];
export type Problem = Refusal["problems"][number];
export type Me = Schemas["SessionsShowAnswer"];
export type Permission = Me["permissions"][number];
export type Collection = Schemas["CollectionsListAnswer"]["collections"][number];
export type DatasetSummary = Schemas["DatasetsListAnswer"]["datasets"][number];
export type Dataset = Schemas["DatasetsShowAnswer"];
export type Upload = Schemas["UploadsCreateAnswer"];
export type Outcome = Schemas["DatasetsLoadAnswer"];
