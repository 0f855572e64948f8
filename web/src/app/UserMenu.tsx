import { Button, Menu, useMantineColorScheme } from "@mantine/core";
import {
  IconCheck,
  IconDeviceDesktop,
  IconKey,
  IconLock,
  IconLogout,
  IconMoon,
  IconSun,
  IconUserCircle,
} from "@tabler/icons-react";
import { type ReactNode, useState } from "react";
import { Link } from "react-router";
import { api } from "../api/client";
import { useMe } from "../api/me";
import { PasswordDialog } from "../signin/PasswordDialog";
import { notifyError } from "../ui/notify";

const THEMES = [
  { scheme: "light", label: "Light", Icon: IconSun },
  { scheme: "dark", label: "Dark", Icon: IconMoon },
  { scheme: "auto", label: "As the system", Icon: IconDeviceDesktop },
] as const;

/** Loads the page afresh, so that nothing of this person's stays in its memory. */
function signOut(): void {
  api.DELETE("/session").then(() => location.assign("/sign-in"), notifyError);
}

export function UserMenu(): ReactNode {
  const me = useMe();
  const { colorScheme, setColorScheme } = useMantineColorScheme();
  const [changingPassword, setChangingPassword] = useState(false);
  return (
    <>
      <Menu position="bottom-end" width={210}>
        <Menu.Target>
          <Button
            variant="subtle"
            color="gray"
            size="compact-sm"
            fw={500}
            maw={160}
            aria-label={`Account: ${me.display_name ?? me.name}`}
            leftSection={<IconUserCircle size={18} aria-hidden />}
          >
            {me.display_name ?? me.name}
          </Button>
        </Menu.Target>
        <Menu.Dropdown>
          <Menu.Item component={Link} to="/keys" leftSection={<IconKey size={16} />}>
            API keys
          </Menu.Item>
          <Menu.Item leftSection={<IconLock size={16} />} onClick={() => setChangingPassword(true)}>
            Change password
          </Menu.Item>
          <Menu.Divider />
          <Menu.Label>Theme</Menu.Label>
          {THEMES.map(({ scheme, label, Icon }) => (
            <Menu.Item
              key={scheme}
              aria-current={scheme === colorScheme}
              leftSection={<Icon size={16} />}
              rightSection={scheme === colorScheme && <IconCheck size={14} />}
              onClick={() => setColorScheme(scheme)}
            >
              {label}
            </Menu.Item>
          ))}
          <Menu.Divider />
          <Menu.Item leftSection={<IconLogout size={16} />} onClick={signOut}>
            Sign out
          </Menu.Item>
        </Menu.Dropdown>
      </Menu>
      {changingPassword && <PasswordDialog onClose={() => setChangingPassword(false)} />}
    </>
  );
}
