import { Navigate, type RouteObject } from "react-router";

export const routes: RouteObject[] = [
  { path: "datasets/:name", element: <Navigate to="overview" replace /> },
  {
    path: "datasets/:name/:tab",
    lazy: { Component: async () => (await import("./DatasetPage")).DatasetPage },
  },
];
