import { type Everyone, type TeamShare, withCommas } from "@escouade/engine/core";
import { momentOf } from "../words.ts";
import { activeColumn, costColumns } from "./costs.tsx";
import { Columns, Panel } from "./layout.tsx";
import { Table } from "./table.tsx";
import { Named } from "./text.tsx";

interface Props {
  readonly title: string;
  readonly noun: string;
  readonly shares: readonly TeamShare[];
  about(share: TeamShare): string;
}

const ShareTable = ({ title, noun, shares, about }: Props) => (
  <Panel title={title}>
    <Table
      name={`${title}, costliest first`}
      rows={shares}
      keyOf={({ key }) => key ?? ""}
      columns={[
        { title: noun, is: "wide", cell: (share) => <Named about={about(share)}>{share.key}</Named> },
        { title: "Sessions", is: "figure", cell: ({ sessions }) => withCommas(String(sessions)) },
        activeColumn,
        ...costColumns(shares),
      ]}
    />
  </Panel>
);

export const Shares = ({ everyone: { by } }: { everyone: Everyone }) =>
  by.person.length > 0 && (
    <Columns>
      <ShareTable title="People" noun="Person" shares={by.person} about={({ endedAt }) => momentOf(endedAt)} />
      <ShareTable title="Machines" noun="Machine" shares={by.machine} about={({ people }) => people.join(", ")} />
    </Columns>
  );
