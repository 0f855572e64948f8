import type { RouteObject } from "react-router";

export const routes: RouteObject[] = [
  {
    path: "views/:name/:tab?",
    lazy: { Component: async () => (await import("./views/ViewPage")).ViewPage },
  },
  {
    // /metrics itself is the server's page for Prometheus. No metric can be called `all`.
    path: "metrics/all",
    lazy: { Component: async () => (await import("./metrics/MetricsPage")).MetricsPage },
  },
  {
    path: "metrics/:name",
    lazy: { Component: async () => (await import("./metrics/MetricPage")).MetricPage },
  },
];
