import { Kbd, UnstyledButton } from "@mantine/core";
import { useDisclosure, useHotkeys, useOs } from "@mantine/hooks";
import { IconSearch } from "@tabler/icons-react";
import type { ReactNode } from "react";
import classes from "./search.module.css";
import { SearchDialog } from "./SearchDialog";

/** Opens the search box, as Ctrl+K or Cmd+K does, even from a field or an editor. */
export function SearchButton(): ReactNode {
  const [isOpen, { open, close }] = useDisclosure();
  // Another dialog may hold work that going to a hit would lose.
  const openIfAlone = () => !document.querySelector("[aria-modal=true]") && open();
  useHotkeys([["mod+K", openIfAlone]], [], true);
  const isMac = useOs() === "macos";
  return (
    <>
      <UnstyledButton
        className={classes.opener}
        aria-keyshortcuts="Control+K Meta+K"
        onClick={open}
      >
        <IconSearch size={16} aria-hidden />
        <span className={classes.invitation}>
          Search{" "}
          <Kbd size="xs" aria-hidden>
            {isMac ? "⌘ K" : "Ctrl K"}
          </Kbd>
        </span>
      </UnstyledButton>
      {isOpen && <SearchDialog onClose={close} />}
    </>
  );
}
