import { Button, Menu } from "@mantine/core";
import { IconDownload } from "@tabler/icons-react";
import { useMutation } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { answer, api } from "../api/client";
import { downloadExport } from "../api/download";
import { ApiError, refusalOf } from "../api/error";
import { waitForJob } from "../api/jobs";
import type { Refusal } from "../api/types";
import { notifyDone, notifyError } from "../ui/notify";
import { BadRows } from "./BadRows";
import { cureOf } from "./choices";
import type { Review } from "./useReview";

/** Tries the load again without writing, this time keeping each bad row with its reason. */
async function saveBadRows(name: string, review: Review, extension: string): Promise<void> {
  const body = { ...review.load, dry_run: true, rejects: `${name}_bad_rows.${extension}` };
  try {
    const params = { path: { name } };
    await waitForJob(await answer(api.POST("/datasets/{name}/loads", { params, body })));
    notifyDone("No row is bad any more.");
  } catch (error) {
    const { code, id } = refusalOf(error);
    if (code !== "bad_rows" || !id) throw error;
    downloadExport(id);
  }
}

const SPEAKS_OF_COMMANDS = /--[a-z]|`varve /;
const APP_HINTS: Record<string, string> = {
  bad_rows: "Correct these rows, try other choices here, or change the structure.",
  missing_columns:
    "Add them to the file, or leave them blank. If the file has one under another header, rename that among the new columns.",
};

/** With a hint about the dialog's controls, where the server's is about the command line. */
function forTheApp(refusal: Refusal): ApiError {
  const hint = SPEAKS_OF_COMMANDS.test(refusal.hint) ? APP_HINTS[refusal.code] : undefined;
  return new ApiError({ ...refusal, hint: hint ?? refusal.hint });
}

interface LoadRefusalProps {
  error: unknown;
  review: Review;
  /** The dataset that the load is for, which need not exist. */
  name: string;
}

/** Why a load is refused, with its bad rows as a file and the choice that would cure it. */
export function LoadRefusal({ error, review, name }: LoadRefusalProps): ReactNode {
  const save = useMutation({
    mutationFn: (extension: string) => saveBadRows(name, review, extension),
    onError: notifyError,
  });
  if (!error) return null;
  const refusal = forTheApp(refusalOf(error));
  const cure = cureOf(review.choices, refusal.refusal.flags);
  const cureButton = cure && (
    <Button size="xs" variant="default" onClick={() => review.choose(cure.choices)}>
      Try with “{cure.words}”
    </Button>
  );
  if (refusal.code !== "bad_rows") return <BadRows error={refusal}>{cureButton}</BadRows>;
  return (
    <BadRows error={refusal}>
      {cureButton}
      <Menu position="bottom-start">
        <Menu.Target>
          <Button
            size="xs"
            variant="default"
            leftSection={<IconDownload size={15} />}
            loading={save.isPending}
          >
            Download the bad rows
          </Button>
        </Menu.Target>
        <Menu.Dropdown>
          <Menu.Item onClick={() => save.mutate("xlsx")}>Excel workbook</Menu.Item>
          <Menu.Item onClick={() => save.mutate("csv")}>Exact CSV, for programs</Menu.Item>
        </Menu.Dropdown>
      </Menu>
    </BadRows>
  );
}
