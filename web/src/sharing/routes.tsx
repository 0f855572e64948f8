import type { RouteObject } from "react-router";

export const routes: RouteObject[] = [
  {
    path: "sharing",
    lazy: { Component: async () => (await import("./sharingPages")).WorkspaceSharingPage },
  },
  {
    path: "collections/:id/sharing",
    lazy: { Component: async () => (await import("./sharingPages")).CollectionSharingPage },
  },
];
