// An entry of the main bundle, so that the hook's own bundle holds nothing of the plan reader.
export { checkReport } from "@escouade/engine/runtime";
