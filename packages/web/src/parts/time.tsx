import {
  dotted,
  type PathLink,
  percent,
  TIME_KINDS,
  type TimeKind,
  type TimeSplit,
  type TimeView,
} from "@escouade/engine/core";
import { linkTo } from "../route.ts";
import { lasting, secondOf, TIME_NAMES } from "../words.ts";
import { Panel } from "./layout.tsx";
import { Table } from "./table.tsx";
import { Link, Prose, widthOf } from "./text.tsx";

const kindsIn = (split: TimeSplit): TimeKind[] => TIME_KINDS.filter((kind) => split[kind] > 0);

export const TimeLegend = ({ kinds, split }: { kinds: readonly TimeKind[]; split?: TimeSplit }) => (
  <ul class="legend">
    {kinds.map((kind) => (
      <li>
        <i class={`fill ${kind}`} /> {TIME_NAMES[kind]}
        {split && <b>{dotted(lasting(split[kind]), percent(split[kind], split.elapsedMs))}</b>}
      </li>
    ))}
  </ul>
);

function SplitBar({ split }: { split: TimeSplit }) {
  const kinds = kindsIn(split);
  const labelOf = (kind: TimeKind): string => `${TIME_NAMES[kind]}: ${lasting(split[kind])}`;
  return (
    <span class="meter split" role="img" aria-label={kinds.map(labelOf).join(", ") || "No time"}>
      {kinds.map((kind) => (
        <i class={`fill ${kind}`} title={labelOf(kind)} style={widthOf(split[kind], split.elapsedMs)} />
      ))}
    </span>
  );
}

export const TimeSpent = ({ time }: { time: TimeView }) => (
  <Panel title="Where the time went">
    <div class="padded whole-split">
      <SplitBar split={time} />
      <TimeLegend kinds={kindsIn(time)} split={time} />
    </div>
    {time.parts.length > 1 && (
      <Table
        name="Time by part"
        rows={time.parts}
        first={10}
        columns={[
          { title: "In", cell: ({ name }) => name ?? "(outside)" },
          { title: "Split", is: "wide", cell: (part) => <SplitBar split={part} /> },
          { title: "Elapsed", is: "figure", cell: ({ elapsedMs }) => lasting(elapsedMs) },
        ]}
      />
    )}
  </Panel>
);

export function CriticalPath({ links }: { links: readonly PathLink[] }) {
  const longest = links.reduce((most, { from, to }) => Math.max(most, to - from), 0);
  return (
    <Panel title="Critical path" aside="The chain of work that set the finish time">
      <Table
        name="Links of the critical path"
        rows={links}
        first={8}
        columns={[
          { title: "From", cell: ({ from }) => <Link to={linkTo.instant(from)}>{secondOf(from)}</Link> },
          { title: "Who", cell: ({ who }) => <b>{who}</b> },
          { title: "What", is: "wide", cell: ({ what }) => <Prose text={what} /> },
          { title: "Took", is: "figure", cell: ({ from, to }) => lasting(to - from) },
          {
            title: "Time, drawn",
            is: "picture",
            cell: ({ from, to, who }) => (
              <span class="meter" aria-hidden="true">
                <i class={`fill ${who === "person" ? "person" : "first"}`} style={widthOf(to - from, longest)} />
              </span>
            ),
          },
        ]}
      />
    </Panel>
  );
}
