import { Anchor, Button, MultiSelect, TextInput } from "@mantine/core";
import { IconFileExport } from "@tabler/icons-react";
import { type ReactNode, useState } from "react";
import { useNavigate } from "react-router";
import { answer, api } from "../api/client";
import { waitForJob } from "../api/jobs";
import type { operations } from "../api/schema";
import { counted } from "../ui/format";
import { FormDialog } from "../ui/FormDialog";
import { notifyError, notifyLasting } from "../ui/notify";

interface Findings {
  listing: keyof operations;
  /** Its request, less the paging. */
  request?: { name?: string } & Record<string, string | string[] | boolean | undefined>;
  /** Those on screen, whose properties are offered. */
  found: object[];
}

function ExportDialog(props: Findings & { onClose: () => void }): ReactNode {
  const { listing, request: { name, ...request } = {}, found, onClose } = props;
  const navigate = useNavigate();
  const [stem, setStem] = useState(name ?? listing.split(".")[0]!);
  const [properties, setProperties] = useState<string[]>([]);
  const file = `${stem.trim()}.csv`;

  function announce(rows: number): void {
    // Notices lie outside the router, where a Link cannot.
    notifyLasting((dismiss) => (
      <>
        {file} is ready, with {counted(rows, "finding")}.{" "}
        <Anchor
          href="/exports"
          inherit
          underline="always"
          onClick={(event) => {
            event.preventDefault();
            dismiss();
            void navigate("/exports");
          }}
        >
          Open Exports
        </Anchor>
      </>
    ));
  }

  async function queue(): Promise<void> {
    const given = Object.entries(request).filter(([, value]) => value && String(value) !== "");
    const fields = Object.fromEntries(given.map(([field, value]) => [field, String(value)]));
    const body = { file, listing, name, with: fields, properties };
    const queued = await answer(api.POST("/findings", { body }));
    waitForJob(queued).then((job) => announce((job.answer as { rows: number }).rows), notifyError);
  }

  return (
    <FormDialog
      title="Export findings"
      action="Export"
      disabled={stem.trim() === ""}
      onSubmit={queue}
      onClose={onClose}
    >
      <TextInput
        label="File name"
        description="All that is found, and not only what is shown, as CSV for a spreadsheet."
        data-autofocus
        rightSection=".csv"
        rightSectionWidth={48}
        rightSectionProps={{ style: { fontSize: "var(--mantine-font-size-sm)" } }}
        value={stem}
        onChange={({ target }) => setStem(target.value)}
      />
      <MultiSelect
        label="Properties"
        placeholder={properties.length > 0 ? undefined : "All properties"}
        searchable
        hidePickedOptions
        data={[...new Set(found.flatMap((item) => Object.keys(item)))]}
        value={properties}
        onChange={setProperties}
      />
    </FormDialog>
  );
}

/** Has a job write a listing or a search as a file, and says when that is on the exports page. */
export function ExportFindings(findings: Findings): ReactNode {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <Button
        variant="default"
        leftSection={<IconFileExport size={16} aria-hidden />}
        disabled={findings.found.length === 0}
        onClick={() => setOpen(true)}
      >
        Export findings
      </Button>
      {isOpen && <ExportDialog {...findings} onClose={() => setOpen(false)} />}
    </>
  );
}
