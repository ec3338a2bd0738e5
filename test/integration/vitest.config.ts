import { defineConfig } from "vitest/config";

// These tests need Chromium, Redis and the npm registry. Their limits only catch a hang.
export default defineConfig({
  test: {
    include: ["test/integration/*.test.ts"],
    testTimeout: 180_000,
    hookTimeout: 600_000,
    fileParallelism: false,
  },
});
