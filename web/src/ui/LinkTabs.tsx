import { Tabs } from "@mantine/core";
import type { ReactNode } from "react";
import { Link } from "react-router";

interface LinkTabsProps {
  /** What a screen reader calls them. */
  label: string;
  tabs: readonly { path: string; label: string }[];
  /** That of the open tab, whose content the children are. */
  path: string;
  addressOf: (path: string) => string;
  children: ReactNode;
}

/** Tabs that each have an address. */
export function LinkTabs({ label, tabs, path, addressOf, children }: LinkTabsProps): ReactNode {
  return (
    <Tabs value={path} activateTabWithKeyboard={false}>
      <Tabs.List mb="md" aria-label={label}>
        {tabs.map((tab) => (
          <Tabs.Tab
            key={tab.path}
            value={tab.path}
            px={10}
            renderRoot={(root) => <Link {...root} to={addressOf(tab.path)} />}
          >
            {tab.label}
          </Tabs.Tab>
        ))}
      </Tabs.List>
      <Tabs.Panel value={path}>{children}</Tabs.Panel>
    </Tabs>
  );
}
