// Code that opens a dataset from other programs.
import { API_ROOT } from "../../api/client";
import type { Dataset } from "../../api/types";

export interface Snippet {
  label: string;
  code: string;
  note: string;
}

const NEEDS_KEY = "Set VARVE_KEY to one of your API keys.";
const NEEDS_STORAGE = "This reads the Delta table itself, so it runs where that path can be read.";
const NEEDS_PROFILE =
  "Make the profile, which holds a new key, with: varve share profile NAME > varve.share";
const CURL = 'curl --fail-with-body -H "Authorization: Bearer $VARVE_KEY"';

// A dataset's name needs no quoting anywhere, but the table's location may hold anything.
const pythonText = (text: string): string => JSON.stringify(text);
const sqlText = (text: string): string => `'${text.replaceAll("'", "''")}'`;

function forFiles({ name }: Dataset, root: string): Snippet[] {
  const objects = `${root}/datasets/${name}/objects`;
  const python = `import os, requests

url = "${objects}"
headers = {"Authorization": "Bearer " + os.environ["VARVE_KEY"]}
files = requests.get(url, headers=headers).json()["objects"]
first = requests.get(url + "/content", {"path": files[0]["path"]}, headers=headers).content`;
  return [
    { label: "Python", code: python, note: NEEDS_KEY },
    { label: "curl", code: `${CURL} \\\n  '${objects}'`, note: NEEDS_KEY },
  ];
}

/** Those that read the table's files are left out for a person under a data policy. */
export function snippetsFor(dataset: Dataset, origin: string): Snippet[] {
  const { name, kind, location } = dataset;
  const root = origin + API_ROOT;
  if (kind === "object") return forFiles(dataset, root);
  const python = `import os, pyarrow, requests

answer = requests.post(
    "${root}/query",
    headers={"Authorization": "Bearer " + os.environ["VARVE_KEY"]},
    json={"sql": "FROM ${name}", "format": "arrow"},
)
answer.raise_for_status()
table = pyarrow.ipc.open_stream(answer.content).read_all()`;
  const curl = `${CURL} \\
  -H 'Content-Type: application/json' \\
  -d '{"sql": "FROM ${name}", "format": "csv"}' \\
  '${root}/query'`;
  const sharing = `import delta_sharing

table = delta_sharing.load_as_pandas("varve.share#varve.datasets.${name}")`;
  const direct = [
    { label: "DuckDB", code: `SELECT * FROM delta_scan(${sqlText(location)});` },
    { label: "Spark", code: `table = spark.read.format("delta").load(${pythonText(location)})` },
  ];
  return [
    { label: "Python", code: python, note: NEEDS_KEY },
    ...(location ? direct.map((snippet) => ({ ...snippet, note: NEEDS_STORAGE })) : []),
    ...(location ? [{ label: "Delta Sharing", code: sharing, note: NEEDS_PROFILE }] : []),
    { label: "curl", code: curl, note: NEEDS_KEY },
  ];
}
