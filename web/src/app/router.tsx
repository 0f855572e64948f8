import { createBrowserRouter, type RouteObject } from "react-router";
import { SignInPage } from "../signin/SignInPage";
import { WelcomePage } from "../signin/WelcomePage";
import { Loading } from "../ui/states";
import { UploadLinkPage } from "../uploads/UploadLinkPage";
import { Frame } from "./Frame";
import { NoSuchPage, ScreenFailure } from "./lost";

// Each folder's routes.tsx exports `routes`, the screens that it shows inside the frame.
const screens = import.meta.glob<RouteObject[]>("../*/routes.tsx", {
  eager: true,
  import: "routes",
});

export const router = createBrowserRouter([
  {
    ErrorBoundary: ScreenFailure,
    HydrateFallback: Loading,
    children: [
      { path: "/sign-in", Component: SignInPage },
      { path: "/welcome", Component: WelcomePage },
      { path: "/upload", Component: UploadLinkPage },
      {
        Component: Frame,
        children: [
          {
            ErrorBoundary: ScreenFailure,
            children: [...Object.values(screens).flat(), { path: "*", Component: NoSuchPage }],
          },
        ],
      },
    ],
  },
]);
