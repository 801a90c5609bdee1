import { sha256Of } from "../../base/text/sha256.ts";

/** A hash in the form of a UUID, the same on every machine. */
export const keyOf = (...parts: readonly unknown[]): string =>
  sha256Of(parts).replace(/^(.{8})(.{4})(.{4})(.{4})(.{12}).*/, "$1-$2-$3-$4-$5");

export const sessionKey = ({ harness, id }: { readonly harness: string; readonly id: string }): string =>
  keyOf("session", harness, id);

export const teamworkKey = (id: string): string => keyOf("teamwork", id);
