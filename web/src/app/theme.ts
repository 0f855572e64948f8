import { createTheme, type CSSVariablesResolver } from "@mantine/core";

export const theme = createTheme({
  primaryColor: "teal",
  // The lighter shades do not give white text enough contrast.
  primaryShade: 9,
  defaultRadius: "sm",
  cursorType: "pointer",
  respectReducedMotion: true,
  // Not system-ui, which on Linux is often a face too wide for dense tables.
  fontFamily:
    "-apple-system, BlinkMacSystemFont, 'Segoe UI', Roboto, 'Noto Sans', Arial, sans-serif",
  headings: {
    fontWeight: "600",
    sizes: { h1: { fontSize: "1.375rem" }, h2: { fontSize: "1rem" }, h3: { fontSize: "0.875rem" } },
  },
  components: {
    ActionIcon: { defaultProps: { variant: "subtle", color: "gray" } },
    Badge: {
      defaultProps: {
        variant: "light",
        radius: "sm",
        tt: "none",
        fw: 500,
        fz: "xs",
        px: 6,
        lts: 0,
      },
    },
    Drawer: { defaultProps: { closeButtonProps: { "aria-label": "Close" } } },
    Menu: { defaultProps: { shadow: "md", withInitialFocusPlaceholder: false } },
    Modal: {
      defaultProps: { closeButtonProps: { "aria-label": "Close" } },
      styles: { title: { fontWeight: 600, overflowWrap: "anywhere" } },
    },
    Tooltip: {
      defaultProps: {
        multiline: true,
        maw: 320,
        openDelay: 200,
        events: { hover: true, focus: true, touch: true },
      },
    },
  },
});

// Mantine lightens a filled button under the pointer, which leaves white text too faint.
const HOVERS = {
  "--mantine-color-teal-filled-hover": "#066649",
  "--mantine-color-red-filled-hover": "#b02020",
};

/** Raises faint text to WCAG AA, calms two tints, and names the colours of panels and their edges. */
export const cssVariables: CSSVariablesResolver = ({ colors }) => ({
  variables: {},
  light: {
    ...HOVERS,
    "--mantine-color-dimmed": "#5f6871",
    "--mantine-color-placeholder": "#6c757d",
    "--mantine-color-error": colors.red[9],
    "--mantine-color-teal-light": "#e1f5ee",
    "--mantine-color-teal-light-hover": "#cdeee2",
    "--mantine-color-red-light": "#fdeeee",
    "--mantine-color-teal-light-color": "#066649",
    "--mantine-color-green-light-color": "#1f6a2f",
    "--mantine-color-orange-light-color": "#a33508",
    "--mantine-color-yellow-light-color": "#7d5200",
    "--mantine-color-red-light-color": "#b02020",
    "--varve-surface": colors.gray[0],
    "--varve-line": colors.gray[3],
  },
  dark: {
    ...HOVERS,
    "--mantine-color-dimmed": "#a6a6a6",
    "--mantine-color-placeholder": "#9a9a9a",
    "--mantine-color-error": colors.red[4],
    "--varve-surface": colors.dark[8],
    "--varve-line": colors.dark[4],
  },
});
