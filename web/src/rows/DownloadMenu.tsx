import { Button, type ButtonProps, Loader, Menu, Text } from "@mantine/core";
import { IconDownload } from "@tabler/icons-react";
import { useMutation } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { api } from "../api/client";
import { exportAndDownload } from "../api/download";
import type { Statement } from "../sql/statement";
import { notifyError } from "../ui/notify";

const FILE_KINDS = [
  {
    label: "CSV for a spreadsheet",
    note: "Text that looks like a formula is not run",
    extension: "csv",
    forSpreadsheet: true,
  },
  { label: "Exact CSV", note: "Every value as it is stored, for programs", extension: "csv" },
  { label: "Excel workbook", note: "Up to 1,048,575 rows", extension: "xlsx" },
  { label: "Parquet", note: "Small, and keeps the types", extension: "parquet" },
  { label: "JSON lines", note: "An object for each row", extension: "jsonl" },
];
type FileKind = (typeof FILE_KINDS)[number];

/** A dataset, by default at its latest version; or all of a query's answer. */
export type Downloadable = { dataset: string; at?: string | number } | { statement: Statement };

function queueExport(what: Downloadable, kind: FileKind): Parameters<typeof exportAndDownload>[0] {
  const fileFor = (stem: string) => ({
    file: `${stem}.${kind.extension}`,
    for_spreadsheet: kind.forSpreadsheet,
  });
  if ("statement" in what) {
    const { statement } = what;
    const stem = statement.dataset ? `${statement.dataset}_query` : "query";
    return api.POST("/exports", { body: { ...statement, ...fileFor(stem) } });
  }
  const at = what.at?.toString();
  return api.POST("/datasets/{name}/exports", {
    params: { path: { name: what.dataset } },
    body: { at, ...fileFor(at ? `${what.dataset}_v${at}` : what.dataset) },
  });
}

type DownloadMenuProps = Downloadable & { label?: string; size?: ButtonProps["size"] };

/** The file is made by a job, and so also stays on the exports page. */
export function DownloadMenu(props: DownloadMenuProps): ReactNode {
  const { label = "Download", size = "xs" } = props;
  const save = useMutation({
    mutationFn: (kind: FileKind) => exportAndDownload(queueExport(props, kind)),
    onError: notifyError,
  });
  return (
    <Menu position="bottom-end">
      <Menu.Target>
        <Button
          size={size}
          variant="default"
          leftSection={save.isPending ? <Loader size={15} /> : <IconDownload size={15} />}
          aria-busy={save.isPending}
        >
          {label}
        </Button>
      </Menu.Target>
      <Menu.Dropdown>
        {FILE_KINDS.map((kind) => (
          <Menu.Item key={kind.label} onClick={() => save.mutate(kind)}>
            {kind.label}
            <Text size="xs" c="dimmed">
              {kind.note}
            </Text>
          </Menu.Item>
        ))}
      </Menu.Dropdown>
    </Menu>
  );
}
