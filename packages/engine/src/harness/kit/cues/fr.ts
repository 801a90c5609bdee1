import type { PromptCueTable } from "./table.ts";

const CHECKS = "(?:ci|pipeline|tests?|lint(?:er)?|build|compilation|typecheck)";
const WORKS = "(?:march|fonctionn|s'affich|s'ouvr|compil|charg|démarr)(?:e|ent)";

export const fr: PromptCueTable = {
  // "dans", "les" and "pas" are Dutch words too.
  common: [
    "avec",
    "pour",
    "sur",
    "une",
    "et",
    "que",
    "c'est",
    "cette",
    "ça",
    "vous",
    "nous",
    "peux",
    "faut",
    "être",
    "aux",
    "du",
    "fichiers?",
    "ajoute",
  ],
  wish: [
    "^(?:maintenant )?(?:ajoute|crée|écris|affiche|implémente)z?",
    "au cas où|pour que|sauf si",
    "(?:aucune|sans) erreur",
  ],
  complaint: [
    `(?:${WORKS}|passe(?:nt)?|c'est|n'est|ne vois) toujours (?:pas|rien)`,
    "^toujours (?:pas|rien|pareil)",
    "(?:toujours|encore) (?:la même erreur|le même (?:problème|bug|souci)|cassée?s?|une erreur|en échec)",
    "(?:échoue(?:nt)?|ça plante) (?:toujours|encore)",
    "(?:problème|erreur|bug|souci) (?:persiste|est toujours là|est revenue?)",
    "(?:ce n'est|c'est) pas (?:ce que|ça|bon|correct)",
    "c'est (?:faux|pire)",
    "je (?:t'|vous )(?:ai|avais) (?:dit|demandé)",
    "je n'ai (?:pas|jamais) demandé",
    "(?:tu as|t'as|vous avez) (?:oublié|cassé|ignoré|tout cassé)",
    "(?:tu n'as|t'as|vous n'avez) pas (?:fait|corrigé|compris|suivi|respecté)",
    "tu t'es trompée?|tu te trompes",
    "pourquoi (?:as-tu|tu as|t'as|avez-vous)",
    "(?:tu es|t'es|es-tu) s[uû]re?",
    "annule[sz]? (?:ça|tes|ta|ton|vos|ce changement)",
    "^reviens en arrière",
    "(?:n'a|ça a) (?:pas (?:marché|fonctionné)|rien changé)",
  ],
  fault: [
    `${WORKS} (?:pas|plus)`,
    "cassée?s?|bogué|buggée?|ça plante|plantage",
    "échoue(?:nt)?|a échoué|ont échoué",
    "(?:j'ai|j'obtiens|je vois|il y a) … (?:erreurs?|exceptions?)",
    "rien ne se passe|il ne se passe rien",
  ],
  repair: [
    "corrige[rsz]?",
    "répare[rsz]?",
    "résous|résoudre|résolvez",
    "(?:traite[rsz]?|applique[rsz]?) (?:les|ces|tous|toutes)",
  ],
  review: [
    "revue de code|relecture|relecteurs?|relis",
    "(?:commentaires?|retours?|remarques?) (?:de|du|sur|dans) … (?:pr|mr|pull request|revue|bot)",
  ],
  check: [
    `${CHECKS} … (?:échoue(?:nt)?|échoués?|en échec|rouges?|cassée?s?|passe(?:nt)? (?:toujours )?(?:pas|plus))`,
    `(?:corrige|répare)[rsz]? (?:la|le|les) ${CHECKS}`,
  ],
  "go-ahead": [
    "^(?:oui|ouais|d'accord|ça marche|ça me va|c'est bon|parfait|les deux)(?=\\s*(?:$|[,.!]|vas-y|merci))",
    "vas-y|allez-y|allons-y",
    "^(?:ok\\W*)?(?:continuez|continuons|poursuis|fais-le|on y va)",
    "(?:corrige|applique)[sz]?[- ](?:tout|les(?=\\s*(?:$|[,.!])))",
  ],
  question: [
    "^(?:pourquoi|est-ce que?|qu'est-ce|c'est quoi|quel(?:le)?s?|combien)",
    "^comment (?:ça|faire|fonctionne|marche|est-ce|je|tu)",
  ],
  "follow-up": [
    "ça|cela|ceci|celui-(?:ci|là)|celle-(?:ci|là)",
    "(?:tu as|t'as|as-tu|vous avez) (?:choisi|fait|mis|ajouté|changé|écrit|utilisé)",
    "tu viens de",
    "(?:ton|ta|tes|votre|vos) (?:plan|code|choix|solution|changements?|modifications?|proposition|approche)",
    "^(?:et|donc|alors|ensuite|pourquoi)",
    "aussi|plutôt|à la place",
  ],
  "new-topic": [
    "(?:tâche|étape|ticket|sujet|fonctionnalité) suivante?",
    "(?:prochaine?|nouvelle|nouveau|autre) (?:tâche|ticket|sujet|fonctionnalité|question)",
    "^autre chose",
    "rien à voir|^au fait|passons (?:à|au)",
  ],
};
