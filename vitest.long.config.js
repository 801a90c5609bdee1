// The tests that do more when LONG is set: every write point, more moments, more inputs.
export default {
  test: {
    include: ["{test,packages/*/test}/**/{*fuzz*,kills*,contention*}.test.ts"],
    env: { LONG: "1" },
    setupFiles: ["test/support/setup.ts"],
    testTimeout: 3_600_000,
    hookTimeout: 600_000,
  },
};
