import { Button } from "@mantine/core";
import { IconSitemap } from "@tabler/icons-react";
import type { ReactNode } from "react";
import { Link } from "react-router";
import { lineageAddress } from "../ui/addresses";

export function LineageButton({ name }: { name: string }): ReactNode {
  return (
    <Button
      component={Link}
      to={lineageAddress(name)}
      variant="default"
      leftSection={<IconSitemap size={16} aria-hidden />}
    >
      Lineage
    </Button>
  );
}
