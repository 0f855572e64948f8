import { ActionIcon, Box, Button, Group, Paper, Stack, Text } from "@mantine/core";
import { type Icon, IconChevronDown, IconChevronUp, IconX } from "@tabler/icons-react";
import { type ReactNode, useEffect, useState } from "react";
import { formatBytes } from "../ui/format";
import { ErrorState } from "../ui/states";
import type { ArrivalProps, Plan } from "./arrival";
import { type DatasetName, NameInput } from "./useDatasetName";

interface ArrivalCardProps extends ArrivalProps {
  icon: Icon;
  naming: DatasetName;
  /** Keep it the same object for as long as it means the same. */
  plan?: Plan;
  status: ReactNode;
  /** Opens the preview. */
  needsAttention?: boolean;
  /** The preview. */
  children: ReactNode;
}

export function ArrivalCard(props: ArrivalCardProps): ReactNode {
  const { arrival, icon: Picture, naming, plan, failure, isCreating, onPlan } = props;
  const { id, file } = arrival;
  const [chosenOpen, setOpen] = useState<boolean>();
  const isOpen = chosenOpen ?? (props.isAlone || Boolean(props.needsAttention));
  useEffect(() => {
    onPlan(id, failure ? undefined : plan);
    return () => onPlan(id);
  }, [id, plan, failure, onPlan]);
  return (
    <Paper component="section" aria-label={file.name} withBorder p="sm" inert={isCreating}>
      <Stack gap="sm">
        <Group wrap="nowrap" gap="sm" align="flex-start">
          <Picture size={20} stroke={1.5} aria-hidden style={{ flex: "none", marginTop: 8 }} />
          <Box flex={1} miw={0}>
            <Text size="sm" fw={600} truncate>
              {file.name}{" "}
              <Text span size="xs" c="dimmed" ml={4}>
                {formatBytes(file.size)}
              </Text>
            </Text>
            {props.status}
          </Box>
          <Text size="sm" c="dimmed" mt={8}>
            Name
          </Text>
          <NameInput naming={naming} aria-label={`Name for ${file.name}`} w={240} />
          <Group gap={2} wrap="nowrap" h={36}>
            <Button
              variant="subtle"
              color="gray"
              size="compact-sm"
              fw={500}
              aria-expanded={isOpen}
              rightSection={isOpen ? <IconChevronUp size={14} /> : <IconChevronDown size={14} />}
              onClick={() => setOpen(!isOpen)}
            >
              Review
            </Button>
            <ActionIcon aria-label={`Leave out ${file.name}`} onClick={props.onRemove}>
              <IconX size={16} />
            </ActionIcon>
          </Group>
        </Group>
        <ErrorState error={failure} onRetry={props.onRetry} />
        {isOpen && !failure && (
          // It stays open once the person works in it, though what opened it is put right.
          <div onFocus={() => setOpen(true)}>{props.children}</div>
        )}
      </Stack>
    </Paper>
  );
}
