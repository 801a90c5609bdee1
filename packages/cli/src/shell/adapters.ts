import { claude } from "@escouade/adapters-claude";
import { codex } from "@escouade/adapters-codex";
import { copilot } from "@escouade/adapters-copilot";
import { cursor } from "@escouade/adapters-cursor";
import { opencode } from "@escouade/adapters-opencode";
import type { Adapter } from "@escouade/engine/adapter";

/** A folder that several harnesses read goes to the first, so those that read only their own come first. */
export const adapters: readonly Adapter[] = [claude, codex, opencode, copilot, cursor];
