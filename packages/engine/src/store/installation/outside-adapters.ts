import { isAbsolute, resolve } from "node:path";
import { Effect } from "effect";
import { reasonOf } from "../../base/errors.ts";
import { expandHome } from "../../base/files/paths.ts";
import { type ConfigError, loadConfig } from "../config/config.ts";
import { Installation } from "../installation.ts";
import { withHarnesses } from "./configured-harnesses.ts";

/**
 * The installation with the adapters and harnesses that `config.yml` lists. Only that file makes Escouade load or start
 * code, and nothing about it depends on the current folder, so a project's own files never do.
 */
export const withOutsideAdapters: Effect.Effect<Installation["Service"], ConfigError, Installation> = Effect.gen(
  function* () {
    const installation = yield* Installation;
    const { adapters: listed, harnesses } = yield* loadConfig;
    const paths = listed ?? [];
    if (paths.length === 0 && !harnesses) return installation;
    const { host, dataFolder } = installation;
    if (!isAbsolute(host.env.ESCOUADE_HOME || host.home)) {
      const warning =
        "No outside adapter was loaded, because the data folder depends on the current one. Make ESCOUADE_HOME a full path.";
      return { ...installation, warnings: [warning] };
    }

    return yield* Effect.promise(async () => {
      const { withValidation, importAdapter } = await import("./import-adapter.ts");
      const adapters = [...installation.adapters];
      const warnings: string[] = [];
      for (const path of paths) {
        try {
          const file = resolve(dataFolder, expandHome(path, host.home));
          const { adapter } = await importAdapter(file, installation.loadKit);
          if (adapters.some(({ harness }) => harness === adapter.harness))
            throw new Error(`${path} is a second adapter for "${adapter.harness}".`);
          adapters.push(await withValidation(adapter));
        } catch (error) {
          warnings.push(`${reasonOf(error)} It is listed in config.yml, and was left out.`);
        }
      }
      return { ...installation, adapters: withHarnesses(adapters, harnesses, host), warnings };
    });
  },
);
