import type { Audience } from "@escouade/engine/runtime";
import type { Command, Input } from "./command.ts";

export const PROJECTS_FLAGS: Command["flags"] = {
  all: { help: "Every project but the private ones" },
  private: { help: "Include private projects" },
};

export const audienceOf = (input: Input): Audience =>
  input.has("private") ? "everything" : input.has("all") ? "public" : "person";
