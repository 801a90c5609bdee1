export { pathRemover, withoutPaths } from "../../projections/ui/pathless.ts";
export { openTower, type Tower } from "./backend.ts";
export { NotFound } from "./reading.ts";
