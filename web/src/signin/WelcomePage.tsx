// Where a set-up link or an invitation leads.
import { Button, Stack, TextInput } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import { useMutation, useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { Link, useNavigate } from "react-router";
import { setSignedInUser } from "../api/cache";
import { answer, api } from "../api/client";
import { LonePage } from "../ui/LonePage";
import { ErrorState, Loading } from "../ui/states";
import { useLinkToken } from "../ui/useLinkToken";
import { useNewPassword } from "./useNewPassword";

/** With no `invited` user, it makes the workspace's owner. */
function AccountForm({ token, invited }: { token: string; invited?: string }): ReactNode {
  const navigate = useNavigate();
  const [name, setName] = useInputState(invited ?? "");
  const { password, confirmed, fields } = useNewPassword();
  const accept = useMutation({
    mutationFn: () =>
      answer(
        api.POST("/invitations/{token}", {
          params: { path: { token } },
          body: { name: name.trim(), password },
        }),
      ),
    onSuccess: (me) => {
      setSignedInUser(me);
      return navigate("/", { replace: true });
    },
  });
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        accept.mutate();
      }}
    >
      <Stack>
        <TextInput
          label="User name"
          autoComplete="username"
          autoCapitalize="none"
          readOnly={Boolean(invited)}
          variant={invited ? "filled" : "default"}
          value={name}
          onChange={setName}
        />
        {fields}
        <ErrorState error={accept.error} />
        <Button type="submit" disabled={!name || !confirmed} loading={accept.isPending}>
          {invited ? "Join" : "Create the owner's account"}
        </Button>
      </Stack>
    </form>
  );
}

export function WelcomePage(): ReactNode {
  const token = useLinkToken();
  const invitation = useQuery({
    queryKey: ["invitation", token],
    queryFn: () => answer(api.GET("/invitations/{token}", { params: { path: { token } } })),
  });
  if (invitation.isPending) return <Loading />;
  if (invitation.isError) {
    return (
      <LonePage title="This link does not work">
        <ErrorState error={invitation.error} />
        <Button component={Link} to="/sign-in" variant="default" fullWidth mt="md">
          Sign in
        </Button>
      </LonePage>
    );
  }
  const invited = invitation.data.name ?? undefined;
  return (
    <LonePage
      title={invited ? "Welcome" : "Set up this workspace"}
      description={
        invited
          ? "Choose the password that you will sign in with."
          : "You will be its owner, and can invite others."
      }
    >
      <AccountForm token={token} invited={invited} />
    </LonePage>
  );
}
