// What was true at one instant: the step, the spend, who was doing what, and the log so far.
import { dotted, usd } from "@escouade/engine/core";
import { useMemo } from "preact/hooks";
import { Prose } from "../parts/text.tsx";
import { secondOf, TIME_NAMES } from "../words.ts";
import { bandAt, countUpTo, type Story, spanAt, spendAt } from "./story.ts";

const LINES = 4;

function Log({ story: { log }, count }: { story: Story; count: number }) {
  return (
    <ol>
      {count === 0 && <li class="faint">Nothing yet.</li>}
      {log
        .slice(Math.max(0, count - LINES), count)
        .reverse()
        .map(({ at, who, text, isFinding }) => (
          <li class={isFinding ? "warn" : undefined} title={text}>
            <small>{secondOf(at)}</small> <b>{who}</b> <Prose text={text} />
          </li>
        ))}
    </ol>
  );
}

export function Instant({ story, at }: { story: Story; at: number }) {
  const band = bandAt(story, at);
  const [, spent, rework] = spendAt(story, at);
  // A span does not hold its own end, and the last instant would show nobody.
  const doing = story.rows.flatMap(({ label, spans }) => {
    const span = spanAt(spans, Math.min(at, story.to - 1));
    return span ? { label, kind: span[2] } : [];
  });
  const shown = doing.length > LINES ? doing.slice(0, LINES - 1) : doing;
  const count = countUpTo(story.log, (entry) => entry.at, at);
  const log = useMemo(() => <Log story={story} count={count} />, [story, count]);
  return (
    <div class="instant" role="group" aria-label="At this instant">
      {story.bands.length > 0 && (
        <div>
          <h3>{story.bandName}</h3>
          <strong>{band?.label ?? "–"}</strong>
          <p>{band && <Prose text={dotted(band.about, at > band.to && at < story.to && "ended")} />}</p>
        </div>
      )}
      {story.spend.length > 0 && (
        <div>
          <h3>Spent so far</h3>
          <strong>{usd(spent)}</strong>
          <p>{rework > 0 && `${usd(rework)} of it rework`}</p>
        </div>
      )}
      <div class="doing">
        <h3>Agents</h3>
        <ul>
          {doing.length === 0 && <li class="faint">Nobody is at work.</li>}
          {shown.map(({ label, kind }) => (
            <li>
              <i class={`fill ${kind}`} /> <b>{label}</b> <small>{TIME_NAMES[kind]}</small>
            </li>
          ))}
          {doing.length > shown.length && <li class="faint">and {doing.length - shown.length} more</li>}
        </ul>
      </div>
      <div class="log">
        <h3>Log</h3>
        {log}
      </div>
    </div>
  );
}
