import { Button, Code, Divider, PasswordInput, Stack, Text, TextInput } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import { useMutation, useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { Navigate, useSearchParams } from "react-router";
import { setSignedInUser } from "../api/cache";
import { answer, api } from "../api/client";
import { useSession } from "../api/queries";
import { LonePage } from "../ui/LonePage";
import { ErrorState } from "../ui/states";

/** Where to sign in, and then go on to `next`. */
export function signInAddress(next: string): string {
  return next === "/" ? "/sign-in" : `/sign-in?${new URLSearchParams({ next })}`;
}

/** Anyone can write a link with `next`, so it leads only to a page of this app. */
function ownAddress(next: string | null): string {
  return next && /^\/[a-z?]/.test(next) ? next : "/";
}

function SingleSignOn(): ReactNode {
  const { data: methods } = useQuery({
    queryKey: ["sign-in-methods"],
    queryFn: async () => (await (await fetch("/auth/methods")).json()) as { oidc: boolean },
  });
  if (!methods?.oidc) return null;
  return (
    <>
      <Divider label="or" />
      <Button component="a" href="/auth/oidc/start" variant="default">
        Sign in with OpenID Connect
      </Button>
    </>
  );
}

export function SignInPage(): ReactNode {
  const [search] = useSearchParams();
  const { data: me } = useSession();
  const [name, setName] = useInputState("");
  const [password, setPassword] = useInputState("");
  const signIn = useMutation({
    mutationFn: () => answer(api.POST("/session", { body: { name: name.trim(), password } })),
    onSuccess: setSignedInUser,
  });
  if (me) return <Navigate to={ownAddress(search.get("next"))} replace />;
  return (
    <LonePage title="Sign in">
      <form
        onSubmit={(event) => {
          event.preventDefault();
          signIn.mutate();
        }}
      >
        <Stack>
          <TextInput
            label="User name"
            autoComplete="username"
            autoCapitalize="none"
            required
            withAsterisk={false}
            value={name}
            onChange={setName}
          />
          <PasswordInput
            label="Password"
            autoComplete="current-password"
            required
            withAsterisk={false}
            value={password}
            onChange={setPassword}
          />
          <ErrorState error={signIn.error} />
          <Button type="submit" loading={signIn.isPending}>
            Sign in
          </Button>
          <SingleSignOn />
          <Text size="xs" c="dimmed">
            No account yet? Ask an admin for an invitation. In a new workspace, open the link that{" "}
            <Code>varve serve</Code> printed.
          </Text>
        </Stack>
      </form>
    </LonePage>
  );
}
