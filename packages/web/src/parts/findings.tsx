import { dotted, type Finding, isSaving, plural, printable, usd } from "@escouade/engine/core";
import { linkTo } from "../route.ts";
import { lasting, secondOf, sentenceCase } from "../words.ts";
import { Panel } from "./layout.tsx";
import { useFirst } from "./table.tsx";
import { Empty, Link, Prose, Tag } from "./text.tsx";

/** `isHere` says that the view's own timeline holds what the finding is about. */
function FindingItem({ finding, isHere }: { finding: Finding; isHere: boolean }) {
  const { kind, isBrokenRule, message, action, costUsd, costMs, evidence } = finding;
  const subject = finding.plan ?? finding.squad ?? finding.run ?? finding.work ?? finding.session;
  const linkAt = (at: number | null) => (isHere ? (at === null ? null : linkTo.instant(at)) : linkTo.work(subject, at));
  const link = linkAt(evidence.find(({ at }) => at !== null)?.at ?? null);
  return (
    <li>
      <div class="line">
        <Tag tone={isBrokenRule ? "bad" : "warn"}>{dotted(isBrokenRule && "Broken rule", sentenceCase(kind))}</Tag>
        <span class="grow" />
        <b>
          {dotted(
            costUsd ? `${isSaving(kind) ? "Would save about " : ""}${usd(costUsd)}` : null,
            costMs && costMs >= 1000 ? lasting(costMs) : null,
          )}
        </b>
      </div>
      <p>
        <Prose text={message} />
      </p>
      <p class="action">
        <Prose text={action} />
      </p>
      <div class="proof">
        {link && <a href={link}>Show on the timeline</a>}
        {evidence.length > 0 && (
          <details>
            <summary>Evidence: {plural(evidence.length, "line")}</summary>
            <ul>
              {evidence.map(({ file, line, at, what }) => (
                <li>
                  {at !== null && <Link to={linkAt(at)}>{secondOf(at)}</Link>} <Prose text={what} />
                  <small>{`${printable(file)}:${line}`}</small>
                </li>
              ))}
            </ul>
          </details>
        )}
      </div>
    </li>
  );
}

export function Findings({ findings, isHere = false }: { findings: readonly Finding[]; isHere?: boolean }) {
  const [shown, more] = useFirst(findings, 4);
  return (
    <Panel title="Findings" aside={findings.length > 1 && "Costliest first"}>
      {findings.length === 0 ? (
        <Empty title="Nothing to point out">No broken rule and no avoidable cost was found.</Empty>
      ) : (
        <ol class="findings">
          {shown.map((finding) => (
            <FindingItem key={`${finding.stay} ${finding.message}`} finding={finding} isHere={isHere} />
          ))}
        </ol>
      )}
      {more}
    </Panel>
  );
}
