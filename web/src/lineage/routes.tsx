import type { RouteObject } from "react-router";

export const routes: RouteObject[] = [
  {
    path: "lineage/:name",
    lazy: { Component: async () => (await import("./LineagePage")).LineagePage },
  },
];
