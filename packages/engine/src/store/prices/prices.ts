import { join } from "node:path";
import { Data, Effect } from "effect";
import { reasonOf } from "../../base/errors.ts";
import { writeAtomically } from "../../base/files/atomic-write.ts";
import { statOf } from "../../base/files/paths.ts";
import { decodeText, readText } from "../../base/files/read-text.ts";
import type { PriceList } from "../../domain/money/rates.ts";
import type { Config } from "../config/schema.ts";
import { Installation } from "../installation.ts";
import { overrideLookup } from "./overrides.ts";

const MAX_TABLE_BYTES = 16 * 2 ** 20;
const DOWNLOAD_TIMEOUT_MS = 30_000;

export class PriceError extends Data.TaggedError("PriceError")<{ readonly message: string }> {}

const tablePath = Installation.useSync(({ dataFolder }) => join(dataFolder, "prices.json"));

export interface Prices {
  /** A text that changes whenever a price may have changed. */
  readonly revision: string;
  /** Loads the table the first time. */
  readonly list: Effect.Effect<PriceList, PriceError>;
}

export const loadPrices = Effect.fnUntraced(function* (config: Config): Effect.fn.Return<Prices, never, Installation> {
  const overrides = config.prices ?? {};
  const path = yield* tablePath;
  const downloaded = statOf(path);
  const list = yield* Effect.cached(
    Effect.tryPromise({
      async try(): Promise<PriceList> {
        const { priceListWith } = await import("./lookup.ts");
        const { useTable } = await import("./table.ts");
        await useTable(downloaded && JSON.parse(readText(path, MAX_TABLE_BYTES)));
        return priceListWith(overrideLookup(overrides));
      },
      catch: (error) =>
        new PriceError({
          message: `Cannot read ${path}: ${reasonOf(error)}. Run \`escouade prices update\`, or delete the file.`,
        }),
    }),
  );
  return { revision: JSON.stringify([overrides, downloaded?.size, downloaded?.mtimeMs]), list };
});

async function download(url: string): Promise<string> {
  const response = await fetch(url, { signal: AbortSignal.timeout(DOWNLOAD_TIMEOUT_MS) });
  if (!response.ok || !response.body) throw new Error(`the server answered ${response.status}`);
  const chunks: Uint8Array[] = [];
  let length = 0;
  for await (const chunk of response.body) {
    length += chunk.length;
    if (length > MAX_TABLE_BYTES) throw new Error(`it is larger than the limit of ${MAX_TABLE_BYTES / 2 ** 20} MiB`);
    chunks.push(chunk);
  }
  return decodeText(Buffer.concat(chunks));
}

/** Saves a newer table, from its publisher or from a given URL or file. One that does not load replaces nothing. */
export const updatePriceTable = Effect.fnUntraced(function* (from: string | undefined) {
  const path = yield* tablePath;
  const { PUBLISHED_TABLE, useTable } = yield* Effect.promise(() => import("./table.ts"));
  const source = from ?? PUBLISHED_TABLE;
  return yield* Effect.tryPromise({
    async try() {
      const text = /^https?:\/\//.test(source) ? await download(source) : readText(source, MAX_TABLE_BYTES);
      const models = await useTable(JSON.parse(text));
      writeAtomically(path, text);
      return { from: source, path, models };
    },
    catch(error) {
      const reason =
        error instanceof SyntaxError
          ? "it is not JSON"
          : reasonOf(error instanceof Error ? (error.cause ?? error) : error);
      return new PriceError({
        message: `Cannot update prices from ${source}: ${reason}. The prices in use are unchanged; --from takes another URL or a file.`,
      });
    },
  });
});
