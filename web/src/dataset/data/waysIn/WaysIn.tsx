import { Button } from "@mantine/core";
import { IconLink, IconUpload, IconWand } from "@tabler/icons-react";
import { type ReactNode, useState } from "react";
import type { Dataset } from "../../../api/types";
import { useTakesWrites } from "../../../feeds/feed";
import { Locked } from "../../../ui/Permitted";
import { isTable } from "../../kinds";
import { awaitsColumns } from "./ModeChoice";
import { OverwriteDialog, type Sample, SampleDialog } from "./SampleDialog";
import { UploadDialog } from "./UploadDialog";
import { MadeLink, type NewLink, UploadLinkDialog } from "./UploadLinkDialog";

/** The buttons that bring data in, for those who may write. */
export function WaysIn({ dataset }: { dataset: Dataset }): ReactNode {
  const [open, setOpen] = useState<"sample" | "link" | "upload">();
  const [overwrite, setOverwrite] = useState<Sample>();
  const [link, setLink] = useState<NewLink>();
  const takesWrites = useTakesWrites(dataset);
  if (!takesWrites || dataset.restricted) return null;
  const dialog = { dataset, onClose: () => setOpen(undefined) };
  return (
    <>
      {isTable(dataset) && (
        <Locked reason={awaitsColumns(dataset) && "Give it columns first, or upload a file."}>
          <Button
            size="xs"
            variant="default"
            leftSection={<IconWand size={15} />}
            onClick={() => setOpen("sample")}
          >
            Sample data
          </Button>
        </Locked>
      )}
      <Button
        size="xs"
        variant="default"
        leftSection={<IconLink size={15} />}
        onClick={() => setOpen("link")}
      >
        Upload link
      </Button>
      <Button size="xs" leftSection={<IconUpload size={15} />} onClick={() => setOpen("upload")}>
        Upload
      </Button>
      {open === "sample" && <SampleDialog {...dialog} onOverwrite={setOverwrite} />}
      {overwrite && (
        <OverwriteDialog
          dataset={dataset}
          sample={overwrite}
          onClose={() => setOverwrite(undefined)}
        />
      )}
      {open === "link" && <UploadLinkDialog {...dialog} onMade={setLink} />}
      {link && <MadeLink link={link} onClose={() => setLink(undefined)} />}
      {open === "upload" && <UploadDialog {...dialog} />}
    </>
  );
}
