import type { Environment } from "../environment.ts";

/** A git hook that starts us has set these, for a repository that may be another. */
const REDIRECTING = /^GIT_(?:DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|OBJECT_DIRECTORY|NAMESPACE|PREFIX)$/;

export const undirected = (env: Environment): Environment =>
  Object.fromEntries(Object.entries(env).filter(([name]) => !REDIRECTING.test(name)));
