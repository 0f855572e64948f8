import { Button, Menu } from "@mantine/core";
import { IconDownload } from "@tabler/icons-react";
import { useMutation } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { answer, api } from "../api/client";
import { downloadExport } from "../api/download";
import { hasCode, refusalOf } from "../api/error";
import { waitForJob } from "../api/jobs";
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
  const cure = cureOf(review.choices, refusalOf(error).flags);
  const cureButton = cure && (
    <Button size="xs" variant="default" onClick={() => review.choose(cure.choices)}>
      Try with “{cure.words}”
    </Button>
  );
  if (!hasCode(error, "bad_rows")) return <BadRows error={error}>{cureButton}</BadRows>;
  return (
    <BadRows error={error}>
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
