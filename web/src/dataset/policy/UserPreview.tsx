import { Select, Text } from "@mantine/core";
import { IconEye, IconEyeOff } from "@tabler/icons-react";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { useSearchParams } from "react-router";
import { api } from "../../api/client";
import { hasCode } from "../../api/error";
import { useMe } from "../../api/me";
import type { Schemas } from "../../api/types";
import { Section } from "../../lists/Section";
import { exactAnswer } from "../../rows/exactAnswer";
import { PAGE_ROWS, Pager } from "../../rows/Pager";
import { RowGrid } from "../../rows/RowGrid";
import { useDirectory } from "../../sharing/holders";
import { Empty, Loaded } from "../../ui/states";

const TITLE = "Preview as a user";

function RowsAs({ name, user }: { name: string; user: string }): ReactNode {
  const [page, setPage] = useState(1);
  const offset = (page - 1) * PAGE_ROWS;
  const params = { path: { name }, query: { as_user: user, limit: PAGE_ROWS, offset } };
  const query = useQuery({
    queryKey: ["rows-as", params],
    queryFn: () =>
      exactAnswer<Schemas["RowsPreviewAnswer"]>(
        api.GET("/datasets/{name}/rows", { params, parseAs: "text" }),
      ),
    placeholderData: keepPreviousData,
  });
  if (hasCode(query.error, "not_found")) {
    return (
      <Empty title={`${user} cannot see this dataset`} icon={IconEyeOff}>
        A policy gives no access by itself. Give them a role under Sharing and permissions.
      </Empty>
    );
  }
  return (
    <Loaded query={query}>
      {({ columns, rows, total }) => (
        <>
          <RowGrid label={`What ${user} sees`} columns={columns} rows={rows} offset={offset} />
          <Pager page={page} rows={total} onChange={setPage} />
        </>
      )}
    </Loaded>
  );
}

function AdminsPreview({ name }: { name: string }): ReactNode {
  const [search, setSearch] = useSearchParams();
  const user = search.get("as_user");
  return (
    <Section
      title={TITLE}
      description="The rows as they get them, under their own policy and those of their groups."
    >
      <Select
        aria-label={TITLE}
        placeholder="Choose a user"
        maw={280}
        searchable
        limit={100}
        leftSection={<IconEye size={16} aria-hidden />}
        data={useDirectory().data?.users}
        value={user}
        onChange={(as_user) => setSearch(as_user ? { as_user } : {}, { replace: true })}
      />
      {user && <RowsAs key={user} name={name} user={user} />}
    </Section>
  );
}

export function UserPreview({ name }: { name: string }): ReactNode {
  if (useMe().permissions.includes("administer")) return <AdminsPreview name={name} />;
  return (
    <Section title={TITLE}>
      <Text size="sm" c="dimmed">
        Only an admin of the workspace can see a dataset as another user does.
      </Text>
    </Section>
  );
}
