// The repositories in which `squad run --demo` and `wave run --demo` play.
import { PLAN, PLAN_CHECK } from "./plan.ts";

export const HARNESS = "scripted";

const MISSION = `name: csv-export
objective: Orders can be exported as CSV.
harness: ${HARNESS}
exit:
  - check: node check.mjs
  - review: docs/export.md says how fields are quoted
teammates:
  - name: mason
    archetype: implementer
    owns: [src/**]
    tasks:
      - { id: T1, title: Write the CSV encoder, produces: [src/encode.mjs], check: node check.mjs }
  - name: scribe
    archetype: implementer
    owns: [docs/**]
    tasks:
      - { id: T2, title: Document the export, produces: [docs/export.md] }
`;

const CHECK = `import { encode } from "./src/encode.mjs";

const cases = [
  [["A-1", "Mug"], "A-1,Mug"],
  [["A-2", "Mug, blue"], 'A-2,"Mug, blue"'],
  [["A-3", '12" plate'], 'A-3,"12"" plate"'],
];
for (const [order, wanted] of cases) {
  if (encode(order) === wanted) continue;
  console.error("Wanted " + wanted + " and got " + encode(order));
  process.exit(1);
}
`;

const readme = (noun: string): string =>
  `# Shop\n\nMade by \`escouade ${noun} run --demo\`. Its agents are scripted: no model wrote any of this.\n`;

const PLAN_FILE = "docs/IMPL/IMPL-checkout.yaml";

export const DEMOS = {
  squad: { file: "mission.yml", files: { "README.md": readme("squad"), "check.mjs": CHECK, "mission.yml": MISSION } },
  wave: { file: PLAN_FILE, files: { "README.md": readme("wave"), "check.mjs": PLAN_CHECK, [PLAN_FILE]: PLAN } },
};
