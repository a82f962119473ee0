import { readFileSync } from "node:fs";
import { defineConfig } from "vitest/config";

// The same two loaders as in scripts/build.js.
const inlineAssets = {
  name: "inline-assets",
  enforce: "pre",
  load(id) {
    if (id.endsWith(".yaml")) return `export default ${JSON.stringify(readFileSync(id, "utf8"))}`;
    if (id.endsWith(".wasm")) return `export default Buffer.from("${readFileSync(id, "base64")}", "base64")`;
  },
};

export default defineConfig({
  plugins: [inlineAssets],
  test: { include: ["test/**/*.test.ts"], testTimeout: 120_000, hookTimeout: 120_000 },
});
