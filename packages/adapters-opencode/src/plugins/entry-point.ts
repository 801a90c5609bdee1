/**
 * The last lines of a plugin that defines `server` for OpenCode 1 and `setup` for OpenCode 2. Early releases of
 * OpenCode 1 call every export, and do not start if one is an object.
 */
export const entryPoint = (id: string): string =>
  `const isVersion1 = process.execArgv.some((option) => /^--user-agent=opencode\\/(?!0\\.0\\.0)[01]\\./.test(option));
export default isVersion1 ? server : { id: "${id}", server, setup };
`;
