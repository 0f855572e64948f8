import { ActionIcon, Tooltip } from "@mantine/core";
import { useClipboard } from "@mantine/hooks";
import { IconCheck, IconCopy } from "@tabler/icons-react";
import type { ReactNode } from "react";

/** `label` says what is copied: "Copy id". */
export function CopyButton({ value, label }: { value: string; label: string }): ReactNode {
  const { copy, copied, error } = useClipboard();
  const outcome = error ? "The browser copies only on HTTPS. Select the text instead." : label;
  return (
    <Tooltip label={copied ? "Copied" : outcome}>
      <ActionIcon size="sm" aria-label={label} onClick={() => copy(value)}>
        {copied ? <IconCheck size={15} /> : <IconCopy size={15} />}
      </ActionIcon>
    </Tooltip>
  );
}
