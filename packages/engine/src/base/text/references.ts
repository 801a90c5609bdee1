// The documents, tickets and pull requests that a text names.
import { maskKeys } from "./secrets.ts";

export interface References {
  readonly documents?: readonly string[] | undefined;
  readonly tickets?: readonly string[] | undefined;
  readonly pullRequests?: readonly number[] | undefined;
}

const MAX_EACH = 6;
const MAX_PATH = 200;
const DOCUMENT = /^[@([<"'`]*((?:[a-z]:)?[\p{L}\p{N}_~./\\-]+\.(?:mdx?|markdown|rst|adoc))(?![\p{L}\p{N}/])/iu;
/** "PR 2" is more often the second of a plan. */
const PULL_REQUEST =
  /\/(?:pull|merge_requests)\/(\d{1,7})\b|\b(?:pr|mr|pull request|merge request) ?(?:[#!](\d{1,7})|(\d{2,7}|[4-9]))\b/gi;
/** A bare `#3` is more often the third item of a list. */
const ISSUE = /\/issues\/(\d{1,7})\b|\b(?:issue|ticket) ?#?(\d{2,7})\b|(?<![\w&])#([1-9]\d{1,4})\b/gi;
const KEY =
  /(?<![\w-])([A-Z]{2,10}-\d{1,6})(?![\w.-]*\w)|\b(?:[Ll]inear|[Jj]ira|[Tt]icket|[Ii]ssue)[ /]([A-Za-z]{2,10}-\d{1,6})\b/g;
/** Standards, models and a review's findings are written like tickets. */
const NO_KEY =
  /^(?:UTF|ISO|SHA|AES|RSA|RFC|CVE|CWE|TLS|HTTP|GPT|GLM|ES|PEP|BSD|GPL|LOW|MED|MEDIUM|HIGH|AC|FR|NFR|REQ)-/;
/** What follows these words is a secret, a code or a colour, however it is written. */
const NO_TICKET =
  /\b(?:pass(?:word|code|phrase)?|pwd|secret|token|key|pin|login|licen[cs]e|serial|voucher|coupon|promo|discount|colou?r|background|border)s?(?: code)?(?:[ :="'`]+(?:is|to|of))?[ :="'`]+(?:#\w+|[a-z]+-\d\S*)|#(\d)\1\1\b/gi;
const STORY = /\b(story|epic)[ -]?(\d{1,3}(?:[.-]\d{1,3})?)\b/gi;

function some<Item>(items: readonly Item[]): Item[] | undefined {
  return items.length === 0 ? undefined : [...new Set(items)].slice(0, MAX_EACH);
}

const groupsOf = (text: string, pattern: RegExp): string[] =>
  Array.from(text.matchAll(pattern), ([, ...groups]) => groups.find((group) => group !== undefined) ?? "");

export function referencesIn(text: string): References {
  const paths = text.split(/\s+/).flatMap((word) => (word.length > MAX_PATH ? [] : (DOCUMENT.exec(word)?.[1] ?? [])));
  const documents = some(paths.map((path) => maskKeys(path.replaceAll("\\", "/"))));
  if (!/\d/.test(text)) return { documents };
  const rest = text.replace(PULL_REQUEST, " ").replace(NO_TICKET, " ");
  const tickets = [
    ...groupsOf(rest, KEY).flatMap((key) => (NO_KEY.test(key.toUpperCase()) ? [] : key.toUpperCase())),
    ...groupsOf(rest, ISSUE).map((number) => `#${number}`),
    ...Array.from(
      rest.matchAll(STORY),
      ([, unit = "", number = ""]) => `${unit.toLowerCase()} ${number.replace("-", ".")}`,
    ),
  ];
  return { documents, tickets: some(tickets), pullRequests: some(groupsOf(text, PULL_REQUEST).map(Number)) };
}
