import type { RouteObject } from "react-router";
import { BrowsePage } from "./BrowsePage";

export const routes: RouteObject[] = [
  { index: true, Component: BrowsePage },
  { path: "collections/:id", Component: BrowsePage },
];
