import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import react from "@vitejs/plugin-react";
import { defineConfig, type Plugin } from "vite";

const APP = "../build/web/app";
const COMPRESSIBLE = /\.(js|css|json)$/;

/** Packs the built app into the one file that src/http/web_bundle.cc embeds. */
function bundleForProgram(): Plugin {
  const entry = (path: string, bytes: Buffer): Buffer =>
    Buffer.concat([Buffer.from(`${path}\n${bytes.length}\n`), bytes]);
  return {
    name: "bundle-for-program",
    writeBundle() {
      const assets = readdirSync(`${APP}/assets`).map((name) => `assets/${name}`);
      const entries = ["index.html", ...assets].flatMap((path) => {
        const bytes = readFileSync(`${APP}/${path}`);
        const compressed = COMPRESSIBLE.test(path) ? [entry(`${path}.gz`, gzipSync(bytes))] : [];
        return [entry(path, bytes), ...compressed];
      });
      writeFileSync(`${APP}.bundle`, Buffer.concat(entries));
    },
  };
}

export default defineConfig({
  plugins: [react(), bundleForProgram()],
  logLevel: "warn",
  build: {
    outDir: APP,
    emptyOutDir: true,
    reportCompressedSize: false,
    chunkSizeWarningLimit: 1000,
    // The content security policy lets nothing but a picture come from a data: address.
    assetsInlineLimit: 0,
    // The graph library brings a directive for the React compiler, which the app does not use.
    rolldownOptions: { checks: { moduleLevelDirective: false } },
  },
});
