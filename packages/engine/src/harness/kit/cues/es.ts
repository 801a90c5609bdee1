import type { PromptCueTable } from "./table.ts";

const CHECKS = "(?:ci|pipeline|tests?|pruebas?|lint(?:er)?|build|compilación)";
const WORKS = "(?:funciona|carga|aparece|compila|arranca|abre|se ve|se muestra|se guarda)n?";
/** Other languages have the same short words, so these count only before a pause. */
const PAUSE = "(?=\\s*(?:$|[,.!]))";

export const es: PromptCueTable = {
  // "los", "las" and "para" are Dutch or Polish words too.
  common: [
    "el",
    "que",
    "qué",
    "por favor",
    "está",
    "esto",
    "esta",
    "cuando",
    "también",
    "puedes",
    "hay",
    "más",
    "archivos?",
    "de l[ao]s",
    "para l[ao]s?",
    "en la",
  ],
  wish: [
    "^(?:ahora )?(?:añade|agrega|crea|escribe|muestra|implementa)",
    "en caso de|para que|a menos que",
    "sin errores",
  ],
  complaint: [
    "siguen? (?:sin (?:funcionar|cargar|aparecer|compilar|pasar|verse)|fallando|igual|rot[oa]s?|mal|dando (?:el mismo )?error)",
    `(?:todav[ií]a|aún) (?:no ${WORKS}|fallan?)`,
    "(?:el|da|con) mismo (?:error|problema|fallo)",
    "(?:problema|error|fallo) (?:persiste|sigue ahí|ha vuelto)",
    "no es (?:lo que|eso|correcto)",
    "(?:eso|esto) (?:está mal|es incorrecto)",
    "te (?:dije|pedí|he dicho|he pedido)",
    "(?:te olvidaste|olvidaste|te has olvidado|rompiste|has roto|ignoraste|te equivocaste|te has equivocado)",
    "no (?:has (?:hecho|arreglado|corregido)|hiciste|arreglaste|corregiste)",
    "por qué (?:has|hiciste|cambiaste|quitaste|borraste|eliminaste)",
    "estás segur[oa]",
    "^(?:deshaz|revierte)|deshazlo|reviértelo",
    "no (?:funcionó|ha funcionado|sirvió)",
  ],
  fault: [
    `no ${WORKS}`,
    "está rot[oa]|están rot[oa]s|se cuelga|se rompe|incorrect[oa]s?",
    "fallan?|falló|fallando|ha fallado",
    "(?:me da|me sale|sale|obtengo|tengo|hay|lanza) … (?:error(?:es)?|excepción)",
    "no pasa nada (?:al|cuando)",
  ],
  repair: [
    "arr[eé]gla(?:r|l[oa]s?)?",
    "corregir|corr[ií]ge(?:l[oa]s?)?",
    "soluci[oó]na(?:r|l[oa]s?)?",
    "resuelve|resuélvel[oa]s?",
    "(?:aplica|atiende) (?:los|las)",
  ],
  review: [
    "revisi[oó]n (?:de|del) (?:código|pr|mr)|la revisión|revisor(?:es|a)?",
    "(?:comentarios?|observaciones|sugerencias) (?:de|del|en) … (?:pr|mr|pull request|revisión|bot)",
    "hallazgos",
  ],
  check: [
    `${CHECKS} … (?:fallan?|falló|fallaron|fallando|fallado|en rojo|rot[oa]s?|no pasan?)`,
    `(?:fallan?|falló|fallaron) (?:el|la|los|las) ${CHECKS}`,
    `(?:arregla|corrige) (?:el|la|los|las) ${CHECKS}`,
  ],
  "go-ahead": [
    "^(?:sí|de acuerdo|hazlo|continúa|me parece bien)",
    `^(?:ok\\W*)?(?:si|vale|dale|claro|perfecto|sigue|continua|procede|adelante|ambos|ambas)${PAUSE}`,
    "(?:arregla|corrige|aplica) tod[oa]s?|arréglal[oa]s?",
  ],
  question: ["^¿.*", "^(?:qué|por qué|cómo|dónde|cuándo|cuál(?:es)?|quién|cuánt[oa]s?)"],
  "follow-up": [
    "eso|esto|es[ao]s|esa|ese",
    "elegiste|hiciste|usaste|cambiaste|añadiste|escribiste|acabas de",
    "tus? (?:plan|código|cambios?|solución|propuesta|enfoque)",
    "^¿?(?:pero|entonces|además|por qué)",
    "también|en su lugar",
  ],
  "new-topic": [
    "^siguiente",
    "(?:siguiente|nuev[oa]|otr[oa]) (?:tarea|tema|funcionalidad|pregunta|ticket)",
    "^otra cosa",
    "por cierto|cambiando de tema|pasemos al?",
  ],
};
