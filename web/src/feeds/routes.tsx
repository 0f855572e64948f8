import type { RouteObject } from "react-router";

export const routes: RouteObject[] = [
  {
    path: "connections",
    lazy: { Component: async () => (await import("./ConnectionsPage")).ConnectionsPage },
  },
];
