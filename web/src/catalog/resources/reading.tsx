// Reading what is cataloged from where it is: its first rows, in SQL, or into a dataset.
import { Button, Stack, Text } from "@mantine/core";
import { IconTableImport, IconTerminal2 } from "@tabler/icons-react";
import { useQuery } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { Link } from "react-router";
import { type Field, type Place, textOf } from "../../api/catalog";
import { api } from "../../api/client";
import type { Schemas } from "../../api/types";
import { SaveResultDialog } from "../../models/keeping/SaveResultDialog";
import { exactAnswer } from "../../rows/exactAnswer";
import { PagedGrid } from "../../rows/PagedGrid";
import { quoteName } from "../../sql/quote";
import { Loaded } from "../../ui/states";

const ROWS_SHOWN = 100;

export function FirstRows({ name, path }: Place): ReactNode {
  const params = { path: { name }, query: { path, limit: ROWS_SHOWN } };
  const query = useQuery({
    queryKey: ["resource rows", name, path],
    queryFn: ({ signal }) =>
      exactAnswer<Schemas["ResourcesRowsAnswer"]>(
        api.GET("/resources/{name}/rows", { params, signal, parseAs: "text" }),
      ),
  });
  return (
    <Loaded query={query}>
      {({ columns, rows, truncated }) => (
        <Stack gap="xs">
          <Text size="sm" c="dimmed">
            Read just now from the source.
            {truncated && ` These are the first ${ROWS_SHOWN}; a query reaches them all.`}
          </Text>
          <PagedGrid label="Rows" columns={columns} rows={rows} />
        </Stack>
      )}
    </Loaded>
  );
}

export function ReadButtons({ place, fields }: { place: Place; fields: Field[] }): ReactNode {
  const [isLoading, setLoading] = useState(false);
  const from = textOf(place);
  return (
    <>
      <Button
        variant="default"
        component={Link}
        to={`/sql?${new URLSearchParams({ from })}`}
        leftSection={<IconTerminal2 size={16} aria-hidden />}
      >
        Query in place
      </Button>
      <Button
        variant="default"
        leftSection={<IconTableImport size={16} aria-hidden />}
        onClick={() => setLoading(true)}
      >
        Load into a dataset
      </Button>
      {isLoading && (
        <SaveResultDialog
          from={from}
          statement={{ sql: `FROM ${quoteName(from)}` }}
          answer={{ columns: fields }}
          onClose={() => setLoading(false)}
        />
      )}
    </>
  );
}
