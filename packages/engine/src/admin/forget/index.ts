export type { Doomed } from "./to-delete.ts";

export const loadForgetter = () => import("./forget.ts");
