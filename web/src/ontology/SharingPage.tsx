import type { ReactNode } from "react";
import { useParams } from "react-router";
import { useModel } from "../api/models";
import { SharingPanel } from "../sharing/SharingPanel";
import { PageHeader } from "../ui/PageHeader";
import { Loaded } from "../ui/states";
import { Crumbs } from "./EntityPage";

/** For an entity or a link. */
export function SharingPage(): ReactNode {
  const { name = "" } = useParams();
  return (
    <>
      <PageHeader
        title={`Sharing of ${name}`}
        above={<Crumbs />}
        description="It shows each person only the rows that they may read in its datasets."
      />
      <Loaded query={useModel(name)}>
        {({ permissions }) => <SharingPanel place={{ dataset: name }} held={permissions} />}
      </Loaded>
    </>
  );
}
