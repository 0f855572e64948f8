import { Button, TextInput } from "@mantine/core";
import { useDebouncedValue } from "@mantine/hooks";
import { IconCube, IconSearch } from "@tabler/icons-react";
import type { ReactNode } from "react";
import { Link, useSearchParams } from "react-router";
import { PAGE_ROWS } from "../rows/Pager";
import { addressOf } from "../ui/addresses";
import { PageHeader } from "../ui/PageHeader";
import { Empty } from "../ui/states";
import { useTypedParameter } from "../ui/useTypedParameter";
import { Crumbs, EntityPage } from "./EntityPage";
import { InstanceGrid } from "./InstanceGrid";
import { fetchInstances } from "./instances";
import { type Entity, titleOf } from "./useOntology";

const TYPING_PAUSE_MS = 250;

function Instances({ entity }: { entity: Entity }): ReactNode {
  const { name, description } = entity;
  const { display } = entity.entity;
  const [search, setSearch] = useSearchParams();
  const [typed, setTyped] = useTypedParameter("find");
  const [find] = useDebouncedValue(typed, TYPING_PAUSE_MS);
  const page = Number(search.get("page"));
  return (
    <>
      <PageHeader title={titleOf(entity)} above={<Crumbs />} description={description}>
        {display && (
          <TextInput
            type="search"
            aria-label={`Find by ${display}`}
            placeholder={`Find by ${display}`}
            leftSection={<IconSearch size={16} aria-hidden />}
            value={typed}
            onChange={({ target }) => setTyped(target.value)}
          />
        )}
        <Button component={Link} to={addressOf(entity)} variant="default">
          Show in the graph
        </Button>
      </PageHeader>
      <InstanceGrid
        label="Instances"
        queryKey={[name, find]}
        fetch={(window) => fetchInstances(name, { ...window, find })}
        pageSize={PAGE_ROWS}
        page={Number.isSafeInteger(page) && page > 1 ? page : 1}
        onPageChange={(chosen) => setSearch({ ...(find && { find }), page: String(chosen) })}
        empty={<Empty icon={IconCube} title={find ? "No instance matches" : "No instances yet"} />}
      />
    </>
  );
}

export function InstancesPage(): ReactNode {
  return <EntityPage>{(entity) => <Instances key={entity.name} entity={entity} />}</EntityPage>;
}
