import { Badge, Menu, UnstyledButton } from "@mantine/core";
import { IconChevronDown } from "@tabler/icons-react";
import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { Link, useLocation } from "react-router";
import { answer, api } from "../api/client";
import { useMe } from "../api/me";
import { useConnectionPlaces } from "../feeds/source";
import classes from "./Frame.module.css";

const APPROVALS_POLL_MS = 60_000;
const AMONG_DATASETS = /^\/($|collections\/|datasets\/|views\/|code\/)/;

const ADMIN_PAGES = {
  "/users": "Users",
  "/groups": "Groups",
  "/roles": "Roles",
  "/sharing": "Workspace sharing",
  "/quota": "Quota",
  "/outbound": "Outbound addresses",
  "/audit": "Audit log",
};

const sectionOf = (address: string): string | undefined =>
  AMONG_DATASETS.test(address) ? "" : address.split("/")[1];

function WaitingCount(): ReactNode {
  const { data: count } = useQuery({
    queryKey: ["waiting-count"],
    queryFn: async () => (await answer(api.GET("/proposals"))).proposals.length,
    refetchInterval: APPROVALS_POLL_MS,
  });
  return count ? (
    <Badge variant="filled" radius="xl" px={6}>
      {count}
    </Badge>
  ) : null;
}

function AdminMenu({ pathname }: { pathname: string }): ReactNode {
  return (
    <Menu position="bottom-start" offset={0}>
      <Menu.Target>
        <UnstyledButton
          className={classes.link}
          aria-current={pathname in ADMIN_PAGES || undefined}
        >
          Admin <IconChevronDown size={14} aria-hidden />
        </UnstyledButton>
      </Menu.Target>
      <Menu.Dropdown>
        {Object.entries(ADMIN_PAGES).map(([address, label]) => (
          <Menu.Item key={address} component={Link} to={address}>
            {label}
          </Menu.Item>
        ))}
      </Menu.Dropdown>
    </Menu>
  );
}

export function Navigation(): ReactNode {
  const { permissions } = useMe();
  const connects = useConnectionPlaces().length > 0;
  const { pathname } = useLocation();
  const link = (address: string, label: string, badge?: ReactNode): ReactNode => (
    <UnstyledButton
      component={Link}
      to={address}
      className={classes.link}
      aria-current={sectionOf(address) === sectionOf(pathname) ? "page" : undefined}
    >
      {label} {badge}
    </UnstyledButton>
  );
  return (
    <nav aria-label="Main" className={classes.navigation}>
      {link("/", "Datasets")}
      {link("/catalog/sources", "Catalog")}
      {link("/metrics/all", "Metrics")}
      {link("/sql", "SQL")}
      {link("/ontology", "Ontology")}
      {connects && link("/connections", "Connections")}
      {link("/approvals", "Approvals", <WaitingCount />)}
      {link("/jobs", "Jobs")}
      {link("/exports", "Exports")}
      {link("/trash", "Trash")}
      {permissions.includes("administer") && <AdminMenu pathname={pathname} />}
    </nav>
  );
}
