import { defineConfig } from "vitest/config";

export default defineConfig({
  test: { include: ["test/**/*.test.js"], exclude: ["test/integration/**"], testTimeout: 60_000 },
});
