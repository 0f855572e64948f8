// What the pages of cataloged things share.
import { Anchor, Badge, Breadcrumbs, Text } from "@mantine/core";
import { IconLock } from "@tabler/icons-react";
import type { ReactNode } from "react";
import { Link, Navigate, useNavigate, useParams } from "react-router";
import type { Heading, Place } from "../api/catalog";
import { useCollections } from "../api/queries";
import { DatasetMenu } from "../browse/DatasetMenu";
import { InPlacePolicies } from "../dataset/policy/PolicyTab";
import { SharingPanel } from "../sharing/SharingPanel";
import { catalogAddress } from "../ui/addresses";
import { kindLabel } from "../ui/kinds";
import { LinkTabs } from "../ui/LinkTabs";
import { PageHeader } from "../ui/PageHeader";

const LISTS: Partial<Record<Heading["kind"], string>> = {
  virtual_folder: "/catalog/folders",
  linked: "/catalog/linked",
  data_object: "/catalog/objects",
};

const listOf = ({ kind }: Heading): string => LISTS[kind] ?? "/catalog/sources";

/** Links from the catalog's list down through `places`. */
export function CatalogTrail(props: { holder: Heading; places?: Place[] }): ReactNode {
  const steps = (props.places ?? []).map((place) => ({
    label: place.path.split("/").at(-1) || place.name,
    address: catalogAddress(place),
  }));
  return (
    <Breadcrumbs separatorMargin={6} style={{ flexWrap: "wrap" }}>
      {[{ label: "Catalog", address: listOf(props.holder) }, ...steps].map(({ label, address }) => (
        <Anchor key={address} component={Link} to={address} size="xs" maw={200} truncate>
          {label}
        </Anchor>
      ))}
    </Breadcrumbs>
  );
}

export function RestrictedBadge(): ReactNode {
  return (
    <Badge color="gray" leftSection={<IconLock size={12} aria-hidden />}>
      Limited by a data policy
    </Badge>
  );
}

interface CatalogedHeaderProps {
  heading: Heading;
  badges?: ReactNode;
  /** Its own actions. */
  children?: ReactNode;
}

export function CatalogedHeader({ heading, badges, children }: CatalogedHeaderProps): ReactNode {
  const navigate = useNavigate();
  const { name, alias, kind, description, collection, restricted } = heading;
  const collection_id = useCollections().data?.find(({ path }) => path === collection)?.id;
  const facts = [alias && name, kindLabel(kind).toLowerCase(), collection && `in ${collection}`];
  return (
    <PageHeader
      title={alias || name}
      above={<CatalogTrail holder={heading} />}
      description={description}
      badges={
        <>
          <Text size="sm" c="dimmed" mt={3}>
            {facts.filter(Boolean).join(" · ")}
          </Text>
          {badges}
          {restricted && <RestrictedBadge />}
        </>
      }
    >
      {children}
      <DatasetMenu
        dataset={{ ...heading, collection_id }}
        onTrashed={() => navigate(listOf(heading))}
      />
    </PageHeader>
  );
}

/** One that is false is not offered. */
type Tab = false | { path: string; label: string; content: ReactNode };

/** The tabs for those who may share it, or set its policies. */
export function accessTabs({ name, kind, permissions }: Heading): Tab[] {
  return [
    permissions.includes("share") && {
      path: "sharing",
      label: "Sharing and permissions",
      content: <SharingPanel place={{ dataset: name }} held={permissions} />,
    },
    kind !== "data_object" &&
      permissions.includes("restrict") && {
        path: "policy",
        label: "Data access policy",
        content: <InPlacePolicies name={name} />,
      },
  ];
}

/** The first is `overview`, to which an unknown one leads. */
export function PlaceTabs(props: { name: string; path?: string; tabs: Tab[] }): ReactNode {
  const { tab } = useParams();
  const tabs = props.tabs.filter((each) => each !== false);
  const open = tabs.find(({ path }) => path === tab);
  if (!open) return <Navigate to={catalogAddress(props)} replace />;
  return (
    <LinkTabs
      label={props.name}
      tabs={tabs}
      path={open.path}
      addressOf={(path) => catalogAddress(props, path)}
    >
      <div key={open.path}>{open.content}</div>
    </LinkTabs>
  );
}
