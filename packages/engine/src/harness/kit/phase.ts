const PHASE = "(?:phase|fase|sprint|milestone|iteration|étape|etapa|フェーズ|阶段)";
const NUMBER = "(\\d{1,4}(?:\\.\\d{1,2})?)";

const DECLARED = new RegExp(
  `^[ \\t>*_"-]{0,8}(?:current[ _]?)?${PHASE}[*_"]{0,2} ?[:：=][ \\t*_"']{0,6}${NUMBER}`,
  "imu",
);
const NAMED = new RegExp(`${PHASE}[ =#-]?${NUMBER}`, "iu");
const ALONE = new RegExp(`^(?:--\\S+ )*${NUMBER}(?: --.*)?$`);

/** The phase that a state file's text declares, in a line such as `Phase: 3 of 6`. */
export function declaredPhase(text: string | undefined): number | undefined {
  const found = text === undefined ? null : DECLARED.exec(text);
  return found ? Number(found[1]) : undefined;
}

/** The phase that a door's arguments name: `4`, `4 --gaps` or `phase 4`. */
export function phaseInArguments(args: string): number | undefined {
  const found = /\d/.test(args) && (ALONE.exec(args) ?? NAMED.exec(args));
  return found ? Number(found[1]) : undefined;
}
