import { Text } from "@mantine/core";
import { type ReactNode, useState } from "react";
import { FormDialog } from "../ui/FormDialog";
import { PlacePicker } from "./PlacePicker";

interface MoveDialogProps {
  name: string;
  /** Where it cannot go. */
  except: Set<string>;
  onMove: (to: string) => Promise<unknown>;
  onClose: () => void;
}

export function MoveDialog({ name, except, onMove, onClose }: MoveDialogProps): ReactNode {
  const [to, setTo] = useState("");
  return (
    <FormDialog
      title={`Move ${name}`}
      action="Move"
      disabled={!to}
      onSubmit={() => onMove(to)}
      onClose={onClose}
    >
      <PlacePicker value={to || null} onChange={setTo} except={except} />
      <Text size="sm" c="dimmed">
        Those who have a role on the destination gain it here too. Roles inherited from the old
        place end.
      </Text>
    </FormDialog>
  );
}
