import { type DragEvent, type HTMLAttributes, useState } from "react";
import { refuse } from "../api/error";
import { notifyError } from "./notify";

/** Whether it brings files that no inner element has taken. */
const holdsFiles = (event: DragEvent): boolean =>
  event.dataTransfer.types.includes("Files") && !event.defaultPrevented;

/**
 * Props that make an element take dropped files; it has `data-dropping` while they are over it.
 * With no `onFiles` it turns them away, so that the browser does not leave the page to show one.
 */
export function useFileDrop(
  onFiles?: (files: File[]) => void,
): HTMLAttributes<HTMLElement> & { "data-dropping"?: true } {
  const [over, setOver] = useState(false);
  return {
    "data-dropping": (over && onFiles && true) || undefined,
    onDragOver(event) {
      if (!holdsFiles(event)) return;
      event.preventDefault();
      event.dataTransfer.dropEffect = onFiles ? "copy" : "none";
      setOver(true);
    },
    onDragLeave(event) {
      if (!event.currentTarget.contains(event.relatedTarget as Node | null)) setOver(false);
    },
    onDrop(event) {
      if (!holdsFiles(event)) return;
      event.preventDefault();
      setOver(false);
      const { items, files } = event.dataTransfer;
      if ([...items].some((item) => item.webkitGetAsEntry()?.isDirectory)) {
        notifyError(refuse("folder", "A folder cannot be dropped.", "Drop the files in it."));
      } else {
        onFiles?.([...files]);
      }
    },
  };
}
