import { defineConfig } from "vite";

/** Where `npm run dev` finds `grundy serve`. */
const server = "http://127.0.0.1:7077";

export default defineConfig({
  build: {
    // The server embeds these files by name.
    outDir: "../crates/cli/page",
    emptyOutDir: true,
    license: { fileName: "licenses.txt" },
    modulePreload: false,
    chunkSizeWarningLimit: 600,
    rolldownOptions: { output: { entryFileNames: "workbench.js", assetFileNames: "workbench[extname]" } },
  },
  server: { proxy: { "/ask": { target: server, changeOrigin: true, headers: { origin: server } } } },
});
