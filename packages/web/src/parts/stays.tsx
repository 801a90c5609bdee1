import {
  cost,
  counted,
  dotted,
  notableOutcome,
  plural,
  returnLabel,
  type StayView,
  stepLabel,
} from "@escouade/engine/core";
import { activeColumn, barColumn, seekColumn } from "./costs.tsx";
import { Panel } from "./layout.tsx";
import { Table } from "./table.tsx";
import { State, Tag } from "./text.tsx";

function WhatHappened({ stay }: { stay: StayView }) {
  const { returned, overMax, reason, lap, subagents, filesWritten } = stay;
  const outcome = notableOutcome(stay);
  return (
    <span class="line">
      {returned && <Tag tone={overMax ? "bad" : "warn"}>{returnLabel(stay)}</Tag>}
      {outcome && <State is={outcome} />}
      <span class="faint">
        {dotted(
          reason,
          lap && "next lap",
          ...counted(subagents),
          filesWritten > 0 && `wrote ${plural(filesWritten, "file")}`,
        )}
      </span>
    </span>
  );
}

export const Stays = ({ stays }: { stays: readonly StayView[] }) => (
  <Panel title="Stays" aside={plural(stays.length, "stay")}>
    <Table
      name="Stays, in order"
      rows={stays}
      columns={[
        { title: "#", is: "figure", cell: (_, index) => <span class="faint">{index + 1}</span> },
        { title: "Step", cell: (stay) => <b>{stepLabel(stay)}</b> },
        seekColumn,
        { title: "What happened", is: "wide", cell: (stay) => <WhatHappened stay={stay} /> },
        activeColumn,
        { title: "Cost", is: "figure", cell: cost },
        barColumn(stays, ({ costUsd, rework }) => (rework ? costUsd : 0)),
      ]}
    />
  </Panel>
);
