import type { PromptCueTable } from "./table.ts";

const CHECKS = "(?:ci|pipeline|tests?|lint(?:er)?|build|typecheck)";
const WORKS = "(?:funktionier(?:t|en)|geht|klappt|läuft|lädt|startet|kompiliert)";
const STILL = "(?:immer noch|noch immer|weiterhin|nach wie vor)";
/** Other languages have the same short words, so these count only before a pause. */
const PAUSE = "(?=\\s*(?:$|[,.!]))";

export const de: PromptCueTable = {
  // "das", "nicht", "ich" and "mit" are Dutch or Polish words too.
  common: [
    "und",
    "ist",
    "für",
    "ein(?:e[mnrs]?)?",
    "bitte",
    "auf",
    "auch",
    "wenn",
    "wird",
    "soll(?:te|en)?",
    "dass",
    "kannst",
    "oder",
    "zu[mr]?",
    "sind",
    "datei",
  ],
  wish: ["^(?:jetzt )?(?:füge|erstelle|schreibe?|zeige?|implementiere)", "sofern|damit", "(?:keine|ohne) fehler"],
  complaint: [
    `${WORKS} … ${STILL} nicht`,
    `${STILL} (?:kaputt|falsch|fehl|rot|(?:der|den) (?:gleichen?|selben?) fehler|derselbe|denselben)`,
    `^${STILL} (?:nicht|nichts)`,
    "(?:gleicher|selber|derselbe) fehler",
    `(?:problem|fehler) (?:besteht (?:noch|weiter|${STILL})|ist (?:wieder|${STILL}|noch) da|tritt ${STILL} auf)`,
    "das (?:ist|war) (?:falsch|nicht (?:richtig|korrekt|das))|das stimmt (?:so )?nicht",
    "nicht,? was ich",
    "ich (?:habe?|hatte) (?:dir )?(?:doch )?gesagt",
    "du hast … (?:vergessen|übersehen|ignoriert|kaputt ?gemacht)",
    "(?:warum|wieso) hast du",
    "bist du (?:dir )?sicher",
    "mach(?:e)? (?:das|es|deine \\S+) (?:wieder |bitte )?rückgängig",
    "hat (?:leider )?(?:nicht (?:funktioniert|geklappt|geholfen)|nichts (?:geändert|gebracht))",
  ],
  fault: [
    `${WORKS} (?:\\S+ )?nicht`,
    "nicht (?:mehr )?(?:angezeigt|geladen|gespeichert)",
    "kaputt|falsch|fehlerhaft|absturz|stürzt … ab",
    "fehlgeschlagen|(?:schlägt|schlagen) … fehl",
    "(?:bekomme|erhalte|sehe|kommt|gibt|wirft) … (?:fehler|fehlermeldung)",
    "passiert nichts|nichts passiert",
  ],
  repair: ["beheb(?:e|en|st)?", "reparier(?:e|en|st)?", "korrigier(?:e|en|st)?", `arbeite … (?:ein|ab)${PAUSE}`],
  review: [
    "(?:code|pr|mr)-?reviews?|review-?kommentare?n?",
    "(?:kommentare?n?|anmerkungen) (?:im|in|zum|zur|vom|aus|von) … (?:pr|mr|pull request|review|bot)",
    "(?:pr|mr)-kommentare?n?",
    "befunde",
  ],
  check: [
    `${CHECKS} … (?:fehl|fehlgeschlagen|(?:ist|sind|wieder|noch) rot|kaputt|scheiter[tn])`,
    `(?:fehlgeschlagenen?|fehlschlagenden?|roten) ${CHECKS}`,
    `(?:beheb|reparier)e? (?:die|den|das) ${CHECKS}`,
  ],
  "go-ahead": [
    `^(?:ja|genau|passt|gerne?|perfekt|beides?|weiter)${PAUSE}`,
    "^(?:ja (?:bitte|gerne?|mach)|einverstanden|klingt gut|sieht gut aus)",
    `^(?:ok(?:ay)?\\W*)?(?:bitte )?(?:mach(?:e)? (?:weiter|(?:das|es)(?: so)?${PAUSE})|weitermachen|fahre? fort|leg los|los geht'?s)`,
    "(?:beheb|korrigier)e? alles?",
  ],
  question: [
    "^(?:warum|wieso|weshalb|wie|wo|wann|wer|welche[mnrs]?|wofür|wozu)",
    "^was (?:ist|sind|macht|bedeutet|passiert|hast)",
  ],
  "follow-up": [
    "diese[mnrs]?|davon|dafür|daran|dazu",
    "dein(?:e[mnrs]?)?",
    "(?:du hast|hast du) … (?:gewählt|gemacht|geändert|benutzt|verwendet|geschrieben)",
    "^(?:und|aber|dann|warum|außerdem)",
    "auch|stattdessen",
  ],
  "new-topic": [
    "^(?:als )?nächstes",
    "(?:nächste|neue|andere)[nrs]? (?:aufgabe|thema|feature|frage|ticket)",
    "übrigens|themenwechsel|etwas (?:ganz )?anderes:",
  ],
};
