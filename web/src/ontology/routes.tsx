import type { RouteObject } from "react-router";

export const routes: RouteObject[] = [
  {
    path: "ontology",
    lazy: { Component: async () => (await import("./OntologyPage")).OntologyPage },
  },
  {
    path: "ontology/:entity",
    lazy: { Component: async () => (await import("./InstancesPage")).InstancesPage },
  },
  {
    path: "ontology/:entity/instance",
    lazy: { Component: async () => (await import("./InstancePage")).InstancePage },
  },
  {
    path: "ontology/:name/sharing",
    lazy: { Component: async () => (await import("./SharingPage")).SharingPage },
  },
];
