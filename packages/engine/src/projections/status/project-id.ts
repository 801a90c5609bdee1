import { digest } from "../../base/text/hash.ts";

export const projectIdOf = (project: string): string => digest(project);
