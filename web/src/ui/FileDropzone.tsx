import { Stack, Text } from "@mantine/core";
import { Dropzone } from "@mantine/dropzone";
import { IconCloudUpload } from "@tabler/icons-react";
import type { ReactNode } from "react";

interface FileDropzoneProps {
  onFiles: (files: File[]) => void;
  /** What it takes. */
  children: ReactNode;
}

export function FileDropzone({ onFiles, children }: FileDropzoneProps): ReactNode {
  return (
    <Dropzone onDrop={onFiles} inputProps={{ "aria-label": "Choose files" }} py="xl">
      <Stack align="center" gap={4} ta="center">
        <IconCloudUpload size={36} stroke={1.25} color="var(--mantine-color-dimmed)" aria-hidden />
        <Text size="sm" fw={600}>
          Drop files here, or click to choose them
        </Text>
        <Text size="sm" c="dimmed">
          {children}
        </Text>
      </Stack>
    </Dropzone>
  );
}
