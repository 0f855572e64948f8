import { PasswordInput } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import type { ReactNode } from "react";
import { api } from "../api/client";
import { FormDialog } from "../ui/FormDialog";
import { notifyDone } from "../ui/notify";
import { useNewPassword } from "./useNewPassword";

export function PasswordDialog({ onClose }: { onClose: () => void }): ReactNode {
  const [password, setPassword] = useInputState("");
  const chosen = useNewPassword();
  async function change(): Promise<void> {
    await api.PUT("/me/password", { body: { password, new_password: chosen.password } });
    notifyDone("Your password is changed, and your other sessions have ended.");
  }
  return (
    <FormDialog
      title="Change password"
      action="Change password"
      disabled={!chosen.confirmed}
      onSubmit={change}
      onClose={onClose}
    >
      <PasswordInput
        label="Current password"
        autoComplete="current-password"
        data-autofocus
        value={password}
        onChange={setPassword}
      />
      {chosen.fields}
    </FormDialog>
  );
}
