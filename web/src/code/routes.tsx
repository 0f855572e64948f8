import type { RouteObject } from "react-router";

export const routes: RouteObject[] = [
  {
    path: "code/:name/:tab?",
    lazy: { Component: async () => (await import("./CodePage")).CodePage },
  },
];
