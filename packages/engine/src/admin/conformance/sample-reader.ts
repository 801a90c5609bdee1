// Reads a laid-out sample with an adapter, keeping its pieces as the journal would.

import { addTo, sortedBy } from "../../base/collections.ts";
import type { Json } from "../../base/json.ts";
import type { Frame } from "../../control/acp/frame.ts";
import { Normaliser } from "../../control/acp/normaliser.ts";
import { mergeFamily } from "../../domain/session/family.ts";
import type { Reading } from "../../domain/session/readings.ts";
import type { Session } from "../../domain/session/session.ts";
import type { Adapter, Channel, Loss, Source } from "../../harness/kit/contract.ts";
import type { HookCall, Host } from "../../harness/kit/host.ts";
import { Report } from "../../harness/kit/report.ts";
import type { Observation } from "../../harness/observation.ts";

interface Pass {
  readonly source: string;
  readonly channel: Channel;
  readonly observations: Map<string, Observation[]>;
  complete: boolean;
}

export class SampleReader {
  readonly losses: Loss[] = [];
  readonly positions: Json[] = [];
  readonly #adapter: Adapter;
  readonly #host: Host;
  readonly #passes: Pass[] = [];
  readonly #latest = new Map<string, Json>();

  constructor(adapter: Adapter, host: Host) {
    this.#adapter = adapter;
    this.#host = host;
  }

  /** Reads a source from where this reader last left it. */
  async read(source: Source): Promise<this> {
    let pass = this.#passes.findLast(({ source: path }) => path === source.path);
    for await (const piece of this.#adapter.read(source, this.#latest.get(source.path) ?? null, this.#host)) {
      if (!pass || piece.restarted) pass = this.#begin(source.path, "transcript");
      for (const [session, facts] of piece.observations)
        for (const fact of facts) addTo(pass.observations, session, fact);
      const position = JSON.parse(JSON.stringify(piece.position)) as Json;
      this.#latest.set(source.path, position);
      this.positions.push(position);
      this.losses.push(...piece.losses);
    }
    if (pass) pass.complete = true;
    return this;
  }

  async readAll(): Promise<this> {
    for (const source of this.#adapter.findHistory(this.#host).sources) await this.read(source);
    return this;
  }

  readHooks(calls: readonly HookCall[]): this {
    const report = new Report();
    for (const call of calls) this.#adapter.readHook?.(call, report, this.#host);
    const { observations } = this.#begin("hooks", "hook");
    for (const [session, facts] of report.piece(null).observations) observations.set(session, [...facts]);
    return this;
  }

  readStream(stream: readonly Frame[]): this {
    const normaliser = new Normaliser(this.#adapter.dialect);
    const { observations } = this.#begin("stream", "acp");
    for (const frame of stream)
      for (const { session, observation } of normaliser.read(frame).facts) addTo(observations, session, observation);
    return this;
  }

  /** All that was reported, with its session, in order. */
  reported(): [string, Observation][] {
    return this.#passes.flatMap(({ observations }) =>
      [...observations].flatMap(([session, facts]) => facts.map((fact): [string, Observation] => [session, fact])),
    );
  }

  /** The sessions, merged as the engine would merge them. */
  sessions(): Session[] {
    const readings = new Map<string, Reading[]>();
    this.#passes.forEach(({ source, channel, complete, observations }, number) => {
      for (const [id, facts] of observations)
        addTo(readings, id, { source, channel, number, complete, rewritten: false, observations: facts });
    });
    const members = Array.from(readings, ([id, own]) => ({ id, readings: own }));
    return sortedBy(mergeFamily(this.#adapter.harness, members), ({ id }) => [id]);
  }

  #begin(source: string, channel: Channel): Pass {
    const pass = { source, channel, observations: new Map(), complete: false };
    this.#passes.push(pass);
    return pass;
  }
}
