import { Navigate, type RouteObject } from "react-router";

export const routes: RouteObject[] = [
  { path: "catalog", element: <Navigate to="/catalog/sources" replace /> },
  {
    path: "catalog/:section",
    lazy: { Component: async () => (await import("./CatalogPage")).CatalogPage },
  },
  {
    path: "catalog/:name/:tab",
    lazy: { Component: async () => (await import("./CatalogedPage")).CatalogedPage },
  },
];
