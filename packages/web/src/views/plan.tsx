import {
  dotted,
  type PlanView,
  plural,
  printable,
  usd,
  type WaveAgentView,
  type WaveView,
} from "@escouade/engine/core";
import { harnessNames } from "../boot.ts";
import { Panel } from "../parts/layout.tsx";
import { Link, Named, Prose, State, Tag, widthOf } from "../parts/text.tsx";
import { linkTo } from "../route.ts";
import { lasting } from "../words.ts";

const setbacksOf = ({ sendBacks, retries, reds }: WaveAgentView): string =>
  dotted(
    sendBacks > 0 && `sent back ×${sendBacks}`,
    retries > 0 && `retried ×${retries}`,
    reds > 0 && plural(reds, "red check"),
  );

function Wave({ wave: { number, status, startedAt, verifiedAt, barrier, agents, commands } }: { wave: WaveView }) {
  const start = startedAt ?? 0;
  const end = Math.max(start, ...agents.map(({ reportedAt }) => reportedAt ?? 0));
  return (
    <li class="wave">
      <div class="line">
        <h3>{number === null ? "Scaffolds" : `Wave ${number}`}</h3>
        <State is={status} />
        <span class="grow" />
        <small>{startedAt !== null && verifiedAt !== null && lasting(verifiedAt - startedAt)}</small>
      </div>
      <ul>
        {agents.map((agent) => {
          const { id, role, harness, files, sessions, startedAt: from, reportedAt: to, costUsd } = agent;
          const heldMs = barrier?.agent === id ? barrier.heldMs : null;
          const setbacks = setbacksOf(agent);
          return (
            <li class={heldMs === null ? undefined : "holder"}>
              <div class="line">
                <Named about={dotted(role, harnessNames([harness]))}>
                  <Link to={linkTo.work(sessions.at(-1))}>{id}</Link>
                </Named>
                <span class="grow" />
                {agent.status !== status && <State is={agent.status} />}
                {from !== null && <span>{dotted(to !== null && lasting(to - from), usd(costUsd))}</span>}
              </div>
              {from !== null && to !== null && (
                <span class="meter track" aria-hidden="true">
                  <i style={widthOf(from - start, end - start)} />
                  <i class="fill first" style={widthOf(Math.max(0, to - from - (heldMs ?? 0)), end - start)} />
                  <i class="fill rework" style={widthOf(Math.min(to - from, heldMs ?? 0), end - start)} />
                </span>
              )}
              <small class="files">{printable(files.join(", "))}</small>
              <div class="line">
                {heldMs !== null && <Tag tone="warn">Held the barrier for {lasting(heldMs)}</Tag>}
                {setbacks && <Tag tone="bad">{setbacks}</Tag>}
              </div>
            </li>
          );
        })}
      </ul>
      {commands.map(({ command, passed, ms }) => (
        <div class="line">
          <State is={passed ? "passed" : "failed"} />
          <code>{printable(command)}</code>
          <span class="grow" />
          <small>{lasting(ms)}</small>
        </div>
      ))}
    </li>
  );
}

export const Plan = ({ plan: { name, waves, needs }, isAlone }: { plan: PlanView; isAlone: boolean }) => (
  <Panel title={isAlone ? "Waves" : `Waves of ${name}`} aside="A wave merges once its last agent has reported">
    {needs.map(({ agent, reason, fix }) => (
      <div class="padded need">
        <Tag tone="warn">{dotted("Needs you", agent)}</Tag> <Prose text={reason} />
        <p class="action">
          <Prose text={fix} />
        </p>
      </div>
    ))}
    <ol class="waves">
      {waves.map((wave) => (
        <Wave wave={wave} />
      ))}
    </ol>
  </Panel>
);
