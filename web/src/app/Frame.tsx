import type { ReactNode } from "react";
import { Outlet } from "react-router";
import { MeContext } from "../api/me";
import { useSession } from "../api/queries";
import { Loaded } from "../ui/states";

export function Frame(): ReactNode {
  return (
    <Loaded query={useSession()}>
      {(me) => (
        <MeContext value={me}>
          <main style={{ padding: 20 }}>
            <Outlet />
          </main>
        </MeContext>
      )}
    </Loaded>
  );
}
