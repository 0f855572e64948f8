import { Button, Group, Stack, Text, TextInput, Title } from "@mantine/core";
import { IconSearch } from "@tabler/icons-react";
import { useQuery } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { Link } from "react-router";
import { api } from "../../api/client";
import type { Dataset, Schemas } from "../../api/types";
import { useTakesWrites } from "../../feeds/feed";
import { exactAnswer } from "../../rows/exactAnswer";
import { datasetAddress } from "../../ui/addresses";
import { counted } from "../../ui/format";
import { Empty, Loaded } from "../../ui/states";
import classes from "./overview.module.css";
import { ProfileCard } from "./ProfileCard";

type Profile = Schemas["DatasetsProfileAnswer"];

const CARDS_AT_FIRST = 12;
const CARDS_MORE = 60;

function Cards({ profile, search }: { profile: Profile; search: string }): ReactNode {
  const [shown, setShown] = useState(CARDS_AT_FIRST);
  const found = profile.columns.filter(({ name }) =>
    name.toLowerCase().includes(search.trim().toLowerCase()),
  );
  const more = Math.min(found.length - shown, CARDS_MORE);
  if (found.length === 0) return <Text c="dimmed">No column has such a name.</Text>;
  return (
    <>
      <div className={classes.cards}>
        {found.slice(0, shown).map((column) => (
          <ProfileCard key={column.name} column={column} rows={profile.rows} />
        ))}
      </div>
      {more > 0 && (
        <Group justify="center">
          <Button size="xs" variant="default" onClick={() => setShown(shown + more)}>
            Show {counted(more, "more column")}
          </Button>
        </Group>
      )}
    </>
  );
}

export function ColumnProfiles({ dataset }: { dataset: Dataset }): ReactNode {
  const { name, rows, structure, log_version } = dataset;
  const [search, setSearch] = useState("");
  const takesWrites = useTakesWrites(dataset);
  const profile = useQuery({
    queryKey: ["profile", name, log_version],
    enabled: rows > 0,
    queryFn: ({ signal }) =>
      exactAnswer<Profile>(
        api.GET("/datasets/{name}/profile", {
          params: { path: { name } },
          signal,
          parseAs: "text",
        }),
      ),
  });
  if (rows === 0) {
    const toData = takesWrites && (
      <Button variant="default" component={Link} to={datasetAddress(dataset, "data")}>
        Add data
      </Button>
    );
    return (
      <Empty title="No rows yet" action={toData}>
        Each column&rsquo;s profile appears here once there are rows.
      </Empty>
    );
  }
  return (
    <Stack gap="xs" component="section" aria-label="Columns">
      <Group justify="space-between" mih={30}>
        <Title order={2}>Columns</Title>
        {(structure?.columns.length ?? 0) > CARDS_AT_FIRST && (
          <TextInput
            size="xs"
            aria-label="Find a column"
            placeholder="Find a column"
            leftSection={<IconSearch size={14} />}
            value={search}
            onChange={({ target }) => setSearch(target.value)}
          />
        )}
      </Group>
      <Loaded query={profile}>{(found) => <Cards profile={found} search={search} />}</Loaded>
    </Stack>
  );
}
