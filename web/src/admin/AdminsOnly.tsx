import { IconLock } from "@tabler/icons-react";
import type { ReactNode } from "react";
import { Outlet } from "react-router";
import { useMe } from "../api/me";
import { PageHeader } from "../ui/PageHeader";
import { Empty } from "../ui/states";

export function AdminsOnly(): ReactNode {
  if (useMe().permissions.includes("administer")) return <Outlet />;
  return (
    <>
      <PageHeader title="Administration" />
      <Empty title="This page is for admins" icon={IconLock}>
        You need the administer permission on the workspace. Ask an owner or an admin.
      </Empty>
    </>
  );
}
