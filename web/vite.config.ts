import react from "@vitejs/plugin-react";
import { defineConfig } from "vite";

export default defineConfig({
  plugins: [react()],
  logLevel: "warn",
  build: {
    outDir: "../build/web/app",
    emptyOutDir: true,
    reportCompressedSize: false,
    chunkSizeWarningLimit: 1000,
    // The content security policy allows no script, style or font at a data: address.
    assetsInlineLimit: 0,
  },
});
