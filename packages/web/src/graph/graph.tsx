import { dotted, highestCost, isActive, plural, usd, type WorkflowPage } from "@escouade/engine/core";
import { useId, useMemo } from "preact/hooks";
import { CostBar, Link, Tag } from "../parts/text.tsx";
import { linkTo } from "../route.ts";
import { useBoard } from "../server.ts";
import { lasting, shortName } from "../words.ts";
import { drawingOf, type Point, STEP, type Way } from "./layout.ts";

const TONES = ["onward", "warn", "bad"] as const;

export const isOverMax = ({ max, most }: Way): boolean => max !== null && most > max;
const toneOf = (way: Way) => (isOverMax(way) ? "bad" : way.back && way.taken > 0 ? "warn" : "onward");
const centredOn = ({ x, y }: Point) => ({ left: `${x}px`, top: `${y}px` });

function WayLabel({ way }: { way: Way }) {
  const { back, taken, most, max, declared, reworkUsd } = way;
  if (!back) return <>{taken > 0 && `×${taken}`}</>;
  const count =
    max === null ? plural(taken, "return") : `${most} of ${max}${isOverMax(way) ? ", over max" : " allowed"}`;
  return (
    <>
      <b>↩ {count}</b>
      <small>
        {dotted(
          !declared && "undeclared",
          max !== null && taken > most && `${taken} in all`,
          reworkUsd ? `${usd(reworkUsd)} rework` : null,
        )}
      </small>
    </>
  );
}

interface Props {
  readonly page: WorkflowPage;
  /** Picks, by project or by run, the live agents to show. */
  readonly isHere: (project: string | null, run: string) => boolean;
}

export function WorkflowGraph({ page, isHere }: Props) {
  const { workflow, steps, ways } = page;
  const names = workflow.steps.map(({ name }) => name);
  const drawing = useMemo(() => drawingOf(names, ways), [page]);
  const arrow = useId();
  const most = highestCost(steps);
  const agents = (useBoard()?.agents ?? []).filter(
    ({ workflow: at, projectId, status }) =>
      at?.id === workflow.id && !at.isLeftBehind && isActive(status) && isHere(projectId, at.run),
  );
  return (
    <div class="scrolls graph" tabIndex={0} role="group" aria-label={`Graph of ${workflow.name}`}>
      <div style={{ width: `${drawing.width}px`, height: `${drawing.height}px` }}>
        <svg aria-hidden="true">
          {TONES.map((tone) => (
            <marker
              id={arrow + tone}
              class={tone}
              viewBox="0 0 8 8"
              refX={8}
              refY={4}
              markerWidth={8}
              markerHeight={8}
              markerUnits="userSpaceOnUse"
              orient="auto"
            >
              <path d="M0,0L8,4L0,8z" />
            </marker>
          ))}
          {drawing.ways.map(({ way, path }) => (
            <path
              d={path}
              class={`way ${toneOf(way)} ${way.declared ? "" : "undeclared"}`}
              marker-end={`url(#${arrow}${toneOf(way)})`}
            />
          ))}
        </svg>
        {drawing.steps.map((centre, index) => {
          const name = names[index];
          const { costUsd = 0, reworkUsd, stays = 0, activeMs = null } = steps.find(({ step }) => step === name) ?? {};
          const here = agents.filter((agent) => agent.workflow?.step === name);
          const [first] = here;
          return (
            <div
              class={`step ${stays === 0 ? "unused" : ""} ${first ? "occupied" : ""}`}
              style={{ ...centredOn(centre), width: `${STEP.width}px`, height: `${STEP.height}px` }}
            >
              <b title={name}>{name}</b>
              {stays > 0 && <strong>{usd(costUsd)}</strong>}
              <small>
                {stays === 0 ? "Not entered" : dotted(plural(stays, "stay"), activeMs !== null && lasting(activeMs))}
              </small>
              <CostBar usd={costUsd} reworkUsd={reworkUsd} most={most} />
              {first && (
                <Link to={linkTo.work(first.subject)}>
                  <Tag tone={here.some(({ needsPerson }) => needsPerson) ? "warn" : "busy"}>
                    {here.length > 1 ? plural(here.length, "agent") : shortName(first.name)}
                  </Tag>
                </Link>
              )}
            </div>
          );
        })}
        {drawing.ways.map(
          ({ way, label }) =>
            (way.back || way.taken > 0) && (
              <span
                class={`way-label ${toneOf(way)} ${way.back ? "back" : ""}`}
                style={centredOn(label)}
                title={way.condition ?? undefined}
              >
                <span class="unseen">{`${way.from} to ${way.to}: `}</span>
                <WayLabel way={way} />
              </span>
            ),
        )}
      </div>
    </div>
  );
}
