import { createBrowserRouter, type RouteObject } from "react-router";
import { Loading } from "../ui/states";
import { Frame } from "./Frame";

// Each folder's routes.tsx exports `routes`, the screens that it shows inside the frame.
const screens = import.meta.glob<RouteObject[]>("../*/routes.tsx", {
  eager: true,
  import: "routes",
});

export const router = createBrowserRouter([
  { Component: Frame, HydrateFallback: Loading, children: Object.values(screens).flat() },
]);
