// Harnesses say when a usage limit ends in words meant for people.
const DAY = 86_400_000;
const UNITS: Readonly<Record<string, number>> = { d: DAY, h: 3_600_000, m: 60_000, s: 1000 };
const MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];

const CUE = String.raw`\b(?:reset|again|retry|until|wait)[a-z_]{0,8}\W{1,4}(?:(?:at|on|in|after)\W{1,4})?`;
const AMOUNT = String.raw`(\d{1,6}(?:\.\d+)?) ?(d(?:ays?)?|h(?:ours?|rs?)?|m(?:in(?:ute)?s?)?|s(?:ec(?:ond)?s?)?)(?![a-z])`;
const DELAY = new RegExp(`${CUE}((?:${AMOUNT}(?:,? (?:and )?)?)+)`, "i");
const INSTANT = new RegExp(String.raw`${CUE}(?:(\d{4}-\d\d-\d\dT[\d:.]+(?:Z|[+-]\d\d:\d\d))|(\d{13}|\d{10})\b)`, "i");
/** A time of day, as in `6pm (Europe/Paris)` and `Dec 26th, 2026 6:22 PM`. */
const CLOCK = new RegExp(
  String.raw`${CUE}(?:(${MONTHS.join("|")})[a-z]* (\d\d?)(?:st|nd|rd|th)?,?(?: \d{4},?)?(?: at)? )?(\d\d?)(?::(\d\d))?\s?([ap])m(?: \(([\w/+-]+)\))?`,
  "i",
);

function instantIn(text: string): number | undefined {
  const [, date, epoch] = INSTANT.exec(text) ?? [];
  return date ? Date.parse(date) : epoch ? Number(epoch.padEnd(13, "0")) : undefined;
}

function delayIn(text: string): number {
  const amounts = [...(DELAY.exec(text)?.[1] ?? "").matchAll(new RegExp(AMOUNT, "gi"))];
  const msIn = (unit = ""): number => UNITS[unit.charAt(0).toLowerCase()] ?? 0;
  return amounts.reduce((ms, [, count, unit]) => ms + Number(count) * msIn(unit), 0);
}

/** What a zone's clocks show at a time, read as if it were UTC. Throws for a zone that is not known. */
const shownAt = (time: number, timeZone: string | undefined): number =>
  Date.parse(`${new Date(time).toLocaleString("sv-SE", { timeZone }).replace(" ", "T")}Z`);

/** The end of the next minute at which the clocks show a text's time. It has no seconds, and too early is useless. */
function clockTimeIn(text: string, now: number): number | undefined {
  const [found, month, day, hour, minute = "0", half = "", zone] = CLOCK.exec(text) ?? [];
  if (found === undefined) return undefined;
  try {
    const today = shownAt(now, zone);
    const shown = new Date(today);
    if (month) shown.setUTCMonth(MONTHS.indexOf(month.toLowerCase()), Number(day));
    shown.setUTCHours((Number(hour) % 12) + (half.toLowerCase() === "p" ? 12 : 0), Number(minute) + 1, 0, 0);
    if (shown.getTime() <= today && month) shown.setUTCFullYear(shown.getUTCFullYear() + 1);
    const wanted = shown.getTime() + (shown.getTime() <= today ? DAY : 0);
    // The zone's offset may change between now and then.
    const guess = wanted - (today - Math.floor(now / 1000) * 1000);
    return guess + (wanted - shownAt(guess, zone));
  } catch {
    return undefined;
  }
}

/** When a message says that a limit ends. Null if it does not say. */
export function resetTimeIn(text: string, now: number): number | null {
  const delay = delayIn(text);
  return instantIn(text) || clockTimeIn(text, now) || (delay > 0 ? now + Math.ceil(delay) : null);
}
