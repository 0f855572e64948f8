import { Button } from "@mantine/core";
import { IconPencil } from "@tabler/icons-react";
import type { ReactNode } from "react";

/** Opens, from a page's header, the dialog that changes what the page shows. */
export function EditButton(props: { onClick: () => void; children: ReactNode }): ReactNode {
  return <Button variant="default" leftSection={<IconPencil size={16} />} {...props} />;
}
