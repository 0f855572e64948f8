import { ActionIcon, Loader, Tooltip } from "@mantine/core";
import { IconRefresh } from "@tabler/icons-react";
import { useMutation } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { refreshAll } from "../../api/cache";

/** `onRefresh` is for what the cache of answers does not hold. */
export function RefreshButton({ onRefresh }: { onRefresh?: () => void }): ReactNode {
  const refresh = useMutation({ mutationFn: refreshAll, onMutate: onRefresh });
  return (
    <Tooltip label="Refresh">
      <ActionIcon
        size={30}
        variant="default"
        aria-label="Refresh"
        aria-busy={refresh.isPending}
        onClick={() => refresh.mutate()}
      >
        {refresh.isPending ? <Loader size={15} /> : <IconRefresh size={15} />}
      </ActionIcon>
    </Tooltip>
  );
}
