import { defineConfig } from "vite";
import { licences } from "./licences";

export default defineConfig({
  plugins: [licences],
  build: {
    outDir: "../src/deskhand/gateway/static",
    emptyOutDir: true,
    // noVNC awaits at its top level.
    target: "es2022",
    // The content security policy allows no data: fonts.
    assetsInlineLimit: 0,
    reportCompressedSize: false,
    chunkSizeWarningLimit: 1200,
    rollupOptions: {
      // "use client" means nothing without server rendering.
      onwarn: (warning, warn) => warning.code === "MODULE_LEVEL_DIRECTIVE" || warn(warning),
    },
  },
});
