import { homedir } from "node:os";
import type { Host } from "@escouade/engine/adapter";

export const thisHost = (): Host => ({ home: homedir(), env: process.env });
