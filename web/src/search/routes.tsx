import type { RouteObject } from "react-router";

export const routes: RouteObject[] = [
  { path: "search", lazy: { Component: async () => (await import("./SearchPage")).SearchPage } },
];
