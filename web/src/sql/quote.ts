/** The one way in which a name enters SQL that the app builds. Values go as parameters. */
export function quoteName(name: string): string {
  return `"${name.replaceAll('"', '""')}"`;
}
