import { setFlagsFromString } from "node:v8";

/** Shrinks the heap of a process that stays all day. V8 would otherwise keep the room that its first read took. */
export function keepSmall(): void {
  setFlagsFromString("--optimize-for-size");
  setFlagsFromString("--semi-space-growth-factor=1");
}
