export { pathRemover, withoutPaths } from "../../projections/ui/pathless.ts";
export { openUiBackend, type UiBackend } from "./backend.ts";
export { NotFound } from "./reading.ts";
