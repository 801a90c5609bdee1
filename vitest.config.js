/** These start one process after another, or wait for supervisors and watchers, and would take `npm test` past three minutes. */
const SLOW = ["packages/*/test/**/*.slow.test.ts"];

const BROWSER = ["packages/web/test/**/*.test.ts"];

const POSTGRES = ["packages/cli/test/postgres/*.test.ts"];

const project = (name, include, exclude) => ({
  test: {
    name,
    include,
    // The real harnesses have vitest.harness.config.js.
    exclude: [...exclude, "test/harness/**", "**/node_modules/**"],
    setupFiles: ["test/support/setup.ts"],
    testTimeout: 60_000,
    // No test changes a module's state, so files can share their imports.
    isolate: false,
  },
});

export default {
  test: {
    maxWorkers: "100%",
    projects: [
      project("quick", ["test/**/*.test.ts", "packages/*/test/**/*.test.ts"], [...SLOW, ...BROWSER, ...POSTGRES]),
      project("processes", SLOW, []),
      project("browser", BROWSER, []),
      project("postgres", POSTGRES, []),
    ],
  },
};
