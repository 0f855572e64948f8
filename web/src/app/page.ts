// What the server says in the page's meta tags.

function meta(name: string): string {
  return document.querySelector<HTMLMetaElement>(`meta[name="${name}"]`)?.content ?? "";
}

/** The content security policy admits a style tag only with this. */
export const styleNonce = meta("varve-nonce");

/** The `map_tiles` setting: an address with {z}, {x} and {y}, or empty. */
export const mapTiles = meta("varve-map-tiles");
