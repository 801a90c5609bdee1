import { claude } from "@escouade/adapters-claude";
import type { Adapter } from "@escouade/engine/adapter";

export const adapters: readonly Adapter[] = [claude];
