import type { RouteObject } from "react-router";

export const routes: RouteObject[] = [
  { path: "sql", lazy: { Component: async () => (await import("./SqlPage")).SqlPage } },
];
