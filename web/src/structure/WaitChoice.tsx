import { Checkbox, Text } from "@mantine/core";
import type { ReactNode } from "react";

interface WaitChoiceProps {
  mayApprove: boolean;
  wait: boolean;
  onChange: (wait: boolean) => void;
}

/** Whether a proposal is to wait, for those who could approve their own. */
export function WaitChoice({ mayApprove, wait, onChange }: WaitChoiceProps): ReactNode {
  return mayApprove ? (
    <Checkbox
      label="Leave it for someone else to approve"
      checked={wait}
      onChange={(event) => onChange(event.currentTarget.checked)}
    />
  ) : (
    <Text size="sm" c="dimmed">
      Nothing changes until an owner or an admin approves it.
    </Text>
  );
}
