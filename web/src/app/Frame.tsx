import { Anchor } from "@mantine/core";
import { type ReactNode, useEffect } from "react";
import { Link, Navigate, Outlet, useLocation } from "react-router";
import { MeContext } from "../api/me";
import { useSession } from "../api/queries";
import { SearchButton } from "../search/SearchButton";
import { signInAddress } from "../signin/SignInPage";
import { Loaded } from "../ui/states";
import { ProgressPanel } from "../uploads/ProgressPanel";
import { TransfersProvider } from "../uploads/transfers";
import { Brand } from "./Brand";
import classes from "./Frame.module.css";
import { Navigation } from "./Navigation";
import { UserMenu } from "./UserMenu";

function ToSignIn(): ReactNode {
  const { pathname, search } = useLocation();
  return <Navigate to={signInAddress(pathname + search)} replace />;
}

/** What surrounds every screen of someone who is signed in. */
export function Frame(): ReactNode {
  const { pathname } = useLocation();
  useEffect(() => void scrollTo(0, 0), [pathname]);
  return (
    <Loaded query={useSession()}>
      {(me) =>
        me ? (
          <MeContext value={me}>
            <TransfersProvider>
              <header className={classes.header}>
                <a href="#content" className={classes.skip}>
                  Skip to the content
                </a>
                <Anchor component={Link} to="/" underline="never">
                  <Brand />
                </Anchor>
                <Navigation />
                <SearchButton />
                <UserMenu />
              </header>
              <main id="content" tabIndex={-1} className={classes.main}>
                <Outlet />
              </main>
              <ProgressPanel />
            </TransfersProvider>
          </MeContext>
        ) : (
          <ToSignIn />
        )
      }
    </Loaded>
  );
}
