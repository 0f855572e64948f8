import { IconFileExport } from "@tabler/icons-react";
import type { ReactNode } from "react";
import { api } from "../api/client";
import { downloadExport } from "../api/download";
import { RowButton, Titled } from "../lists/cells";
import { ListTable } from "../lists/ListTable";
import { useDialog } from "../lists/useDialog";
import { usePages } from "../lists/usePages";
import { ConfirmDialog } from "../ui/ConfirmDialog";
import { formatBytes, sentenceCase } from "../ui/format";
import { PageHeader } from "../ui/PageHeader";
import { Empty, Loaded } from "../ui/states";
import { Time } from "../ui/Time";

export function ExportsPage(): ReactNode {
  const { dialog, show, close } = useDialog();
  const { query, more } = usePages(["exports"], (paging) =>
    api.GET("/exports", { params: { query: paging } }),
  );
  const files = query.data?.flatMap((page) => page.exports) ?? [];
  const remove = (id: string, name: string): void =>
    show(
      <ConfirmDialog
        title={`Delete ${name}?`}
        action="Delete"
        danger
        onClose={close}
        onSubmit={() => api.DELETE("/exports/{id}", { params: { path: { id } } })}
      >
        The file is removed from the server. The data that it came from stays.
      </ConfirmDialog>,
    );
  return (
    <>
      <PageHeader title="Exports" description="The files that the server holds for you." />
      <Loaded query={query}>
        {() =>
          files.length === 0 ? (
            <Empty title="No exports" icon={IconFileExport}>
              Download a dataset or a query's answer, or export findings, and the file stays here
              for some days.
            </Empty>
          ) : (
            <ListTable
              label="Exports"
              items={files}
              more={more}
              keyOf={({ id }) => id}
              numbers={["Size"]}
              columns={{
                File: ({ name }) => <Titled title={name} />,
                Kind: ({ kind }) => sentenceCase(kind),
                Size: ({ bytes }) => formatBytes(bytes),
                Made: ({ created_at }) => <Time at={created_at} />,
                Expires: ({ expires_at }) => <Time at={expires_at} />,
              }}
              actions={({ id, name }) => (
                <>
                  <RowButton onClick={() => downloadExport(id)}>Download</RowButton>
                  <RowButton onClick={() => remove(id, name)}>Delete</RowButton>
                </>
              )}
            />
          )
        }
      </Loaded>
      {dialog}
    </>
  );
}
