import spawn from "cross-spawn";

/** Starts a program that the user names. On Windows that may be a `.cmd` file, which Node's own `spawn` refuses. */
export const spawnProgram = spawn;
