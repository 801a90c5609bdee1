export type { ToDelete } from "./to-delete.ts";

export const loadForgetter = () => import("./forget.ts");
