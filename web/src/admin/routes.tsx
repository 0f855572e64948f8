import type { ComponentType } from "react";
import type { RouteObject } from "react-router";
import { AdminsOnly } from "./AdminsOnly";

function page(path: string, Component: () => Promise<ComponentType>): RouteObject {
  return { path, lazy: { Component } };
}

export const routes: RouteObject[] = [
  page("approvals", async () => (await import("./ApprovalsPage")).ApprovalsPage),
  page("jobs", async () => (await import("./JobsPage")).JobsPage),
  page("exports", async () => (await import("./ExportsPage")).ExportsPage),
  page("trash", async () => (await import("./TrashPage")).TrashPage),
  page("roles", async () => (await import("./RolesPage")).RolesPage),
  page("keys", async () => (await import("./KeysPage")).KeysPage),
  {
    Component: AdminsOnly,
    children: [
      page("users", async () => (await import("./UsersPage")).UsersPage),
      page("groups", async () => (await import("./GroupsPage")).GroupsPage),
      page("quota", async () => (await import("./QuotaPage")).QuotaPage),
      page("outbound", async () => (await import("./OutboundPage")).OutboundPage),
      page("audit", async () => (await import("./AuditPage")).AuditPage),
    ],
  },
];
