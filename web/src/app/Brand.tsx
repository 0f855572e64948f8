import { Group, Text } from "@mantine/core";
import type { ReactNode } from "react";
import logo from "./logo.svg";

export function Brand(): ReactNode {
  return (
    <Group gap={8} wrap="nowrap">
      <img src={logo} alt="" width={24} height={24} />
      <Text span fw={650} fz="lg" c="bright">
        varve
      </Text>
    </Group>
  );
}
