// This is apart from `engine.ts`, so that a command which needs no journal loads none.
import type { Host } from "@escouade/engine/adapter";
import { type Installation, onDisk } from "@escouade/engine/runtime";
import { Effect, type Layer } from "effect";
import { runEngine } from "./engine.ts";

export type Services = Installation | Layer.Success<typeof onDisk>;

export const runOnDisk = <Result>(program: Effect.Effect<Result, Error, Services>, host?: Host): Promise<Result> =>
  runEngine(Effect.provide(program, onDisk), host);
