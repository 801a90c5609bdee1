import type { Environment } from "../environment.ts";

/** A git hook that starts Escouade has set these variables, and may have set them for another repository. */
const REDIRECTING = /^GIT_(?:DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|OBJECT_DIRECTORY|NAMESPACE|PREFIX)$/;

export const withoutGitLocation = (env: Environment): Environment =>
  Object.fromEntries(Object.entries(env).filter(([name]) => !REDIRECTING.test(name)));
