// Every kind of orchestrated work. The supervisor, forget, export, import and replay find their streams by this table.
import { DELEGATION } from "./agent/kind.ts";
import type { DrivenKind, Kind, Opening } from "./kind.ts";
import { SQUAD } from "./squad/kind.ts";
import { PLAN } from "./wave/kind.ts";

const DRIVEN = [SQUAD, PLAN] as const;

export type DrivenKindName = (typeof DRIVEN)[number]["name"];

export const DRIVEN_KINDS: readonly DrivenKind<Opening, DrivenKindName>[] = DRIVEN;

const KINDS: readonly Kind[] = [...DRIVEN, DELEGATION];

export const kindOfStream = (stream: string): Kind | undefined => KINDS.find(({ prefix }) => stream.startsWith(prefix));
