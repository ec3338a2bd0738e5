import { defineConfig } from "vitest/config";

// Runs the tests on a kernel that checks its assertions and every index into an array.
export default defineConfig({
  test: {
    include: ["test/**/*.test.ts"],
    exclude: [
      // These would not meet this kernel: they run the built package, a kernel of their own, or none.
      "test/{cli,integration,stored,table}/**",
      "test/{kernel/math,kernel/random,threads/address-space,threads/init}.test.ts",
      // These take long for the little that they ask of it.
      "test/{lab/*,model/model,robustness/names,robustness/state}.test.ts",
      // This one expects the trap that a failed check replaces.
      "test/kernel/instance.test.ts",
    ],
    globalSetup: "test/checked/compile.ts",
    setupFiles: "test/checked/adopt.ts",
    maxWorkers: "100%",
    testTimeout: 180_000,
  },
});
