import { Badge, Loader, Text, Tooltip, UnstyledButton } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { answer, api } from "../api/client";
import type { DatasetSummary } from "../api/types";
import { FormDialog } from "../ui/FormDialog";
import { Loaded } from "../ui/states";
import { LoadStatus } from "../uploads/LoadStatus";

function FailureDialog(props: { name: string; id: string; onClose: () => void }): ReactNode {
  const { name, id, onClose } = props;
  const params = { path: { id } };
  const job = useQuery({
    queryKey: ["failed-load", id],
    staleTime: "static",
    queryFn: () => answer(api.GET("/jobs/{id}", { params })),
  });
  return (
    <FormDialog
      title={`${name} was not created`}
      action="Remove from the list"
      size="lg"
      onSubmit={() => api.DELETE("/jobs/{id}", { params })}
      onClose={onClose}
    >
      <Loaded query={job}>{(failed) => <LoadStatus job={failed} />}</Loaded>
    </FormDialog>
  );
}

export function DatasetStatus({ dataset }: { dataset: DatasetSummary }): ReactNode {
  const [explaining, setExplaining] = useState(false);
  const { name, status, damage, job = "" } = dataset;
  if (damage) {
    return (
      <Tooltip label={damage}>
        <Badge color="red" tabIndex={0}>
          Damaged
        </Badge>
      </Tooltip>
    );
  }
  switch (status) {
    case "available":
      return (
        <Text span inherit c="dimmed">
          Available
        </Text>
      );
    case "pending":
      return (
        <Badge color="blue" leftSection={<Loader size={10} color="currentColor" />}>
          Pending
        </Badge>
      );
    case "failed":
      return (
        <>
          <UnstyledButton display="flex" py={2} onClick={() => setExplaining(true)}>
            <Badge component="span" color="red" td="underline" style={{ cursor: "inherit" }}>
              Failed: why?
            </Badge>
          </UnstyledButton>
          {explaining && <FailureDialog name={name} id={job} onClose={() => setExplaining(false)} />}
        </>
      );
  }
}
