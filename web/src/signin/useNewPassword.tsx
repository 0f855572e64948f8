import { PasswordInput } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import type { ReactNode } from "react";

interface NewPassword {
  password: string;
  /** It has been typed twice, alike. */
  confirmed: boolean;
  fields: ReactNode;
}

export function useNewPassword(): NewPassword {
  const [password, setPassword] = useInputState("");
  const [again, setAgain] = useInputState("");
  const fields = (
    <>
      <PasswordInput
        label="New password"
        description="At least 10 characters."
        autoComplete="new-password"
        value={password}
        onChange={setPassword}
      />
      <PasswordInput
        label="Type it again"
        autoComplete="new-password"
        error={!password.startsWith(again) && "The two differ."}
        value={again}
        onChange={setAgain}
      />
    </>
  );
  return { password, confirmed: password !== "" && password === again, fields };
}
