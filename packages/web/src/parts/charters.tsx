import type { SquadRecords } from "@escouade/engine/core";
import { structuredPatch } from "diff";
import { useMemo } from "preact/hooks";
import { Panel } from "./layout.tsx";

function Difference({ before, after }: { before: string; after: string }) {
  const hunks = useMemo(() => structuredPatch("", "", before, after, "", "", { context: 1 }).hunks, [before, after]);
  return (
    <>
      {hunks.length === 0 && <p class="padded faint">The text is the same.</p>}
      {hunks.map(({ lines }) => (
        <pre>
          {lines
            .filter((line) => !line.startsWith("\\") && line !== " ")
            .map((line) => `${line.charAt(0)} ${line.slice(1)}`)
            .map((line) =>
              line.startsWith("+") ? <ins>{line}</ins> : line.startsWith("-") ? <del>{line}</del> : <span>{line}</span>,
            )}
        </pre>
      ))}
    </>
  );
}

export const Charters = ({ charters }: Pick<SquadRecords, "charters">) => (
  <Panel title="Charters">
    {charters.flatMap(({ name, versions }) =>
      versions.map((text, index) => {
        const before = versions[index - 1];
        return (
          <details class="charter" key={`${name} ${index}`} open={before !== undefined}>
            <summary>
              <b>{name}</b> <small>{before === undefined ? "v1" : `v${index} → v${index + 1}`}</small>
            </summary>
            {before === undefined ? (
              <pre>
                <span>{text}</span>
              </pre>
            ) : (
              <Difference before={before} after={text} />
            )}
          </details>
        );
      }),
    )}
  </Panel>
);
