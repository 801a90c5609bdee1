import type { PromptCueTable } from "./table.ts";

const CHECKS = "(?:ci|pipeline|testes?|lint(?:er)?|build|compilação)";
const NOT = "n[ãa]o";
const WORKS =
  "(?:(?:funciona|carrega|aparece|compila|abre|roda|salva)m?|(?:es)?t[áa] (?:funcionando|aparecendo|a funcionar))";
/** Other languages have the same short words, so these count only before a pause. */
const PAUSE = "(?=\\s*(?:$|[,.!]))";

export const pt: PromptCueTable = {
  // "para" and "pelo" are Polish or Italian words too, and "com" ends many addresses.
  common: [
    "não",
    "você",
    "uma",
    "que",
    "isso",
    "são",
    "também",
    "está",
    "ao",
    "para [oa]s?",
    "com [oa]s?",
    "arquivos?",
    "ficheiros?",
    "[a-z]+ç(?:ão|ões)",
  ],
  wish: ["^(?:agora )?(?:adicion[ae]|crie|escreva|mostre|implemente)", "caso|a menos que", "sem erros"],
  complaint: [
    `ainda (?:${NOT} ${WORKS}|falham?|(?:es)?t[áa] (?:quebrad[oa]|errad[oa]|falhando|dando erro|com erro)|dá erro)`,
    "continuam? (?:sem funcionar|falhando|a falhar|quebrad[oa]s?|errad[oa]s?|dando (?:o mesmo )?erro|com (?:o mesmo )?erro)",
    "(?:o|com|dá) mesmo (?:erro|problema)|^mesmo erro",
    "(?:problema|erro) (?:persiste|continua|voltou)",
    `${NOT} (?:é|era|foi) (?:isso|o que)`,
    "(?:isso|isto) (?:es)?t[áa] errado",
    "eu (?:já |te )?(?:disse|falei|pedi) (?:para|pra|que)",
    `(?:você|vc) (?:se )?(?:esqueceu|quebrou|ignorou|errou|${NOT} (?:fez|corrigiu|entendeu))`,
    "por ?que (?:você|vc) (?:fez|mudou|removeu|apagou|alterou)",
    "tem (?:a )?certeza",
    "^(?:desfaça|desfaz|reverta)",
    `${NOT} (?:funcionou|resolveu|deu certo|adiantou)`,
  ],
  fault: [
    `${NOT} ${WORKS}`,
    "quebrad[oa]s?|quebrou|errad[oa]s?|travando|travou|bugad[oa]",
    "falham?|falhou|falharam|falhando",
    "(?:deu|dá|dando|recebo|recebi|aparece|tem) … (?:erros?|exceção)",
    `nada acontece|${NOT} acontece nada`,
  ],
  repair: [
    "corrija|corrigir|corrige",
    "consert(?:a|e|ar)",
    "arrum(?:a|e|ar)",
    "resolva",
    "(?:aplique|trate) (?:os|as) (?:comentários|sugestões|correções)",
  ],
  review: [
    "revisão (?:de|do) (?:código|pr|mr)|[dn]?a revisão|revisor(?:es|a)?",
    "(?:coment[aá]rios?|sugestões|apontamentos) (?:d[oa]|n[oa]) … (?:pr|mr|pull request|revisão|bot)",
  ],
  check: [
    `${CHECKS} … (?:falham?|falhou|falharam|falhando|a falhar|vermelh[oa]s?|quebrad[oa]s?|quebrou|${NOT} passam?)`,
    `(?:corrija|corrige|conserte|arrume) [oa]s? ${CHECKS}`,
  ],
  "go-ahead": [
    `^(?:ok\\W*)?(?:sim|pode|claro|beleza|perfeito|certo|segue|siga|continua|ambos|ambas)${PAUSE}`,
    "^(?:ok\\W*)?(?:pode (?:seguir|continuar|fazer|prosseguir)|prossiga|faça isso|faz isso|concordo|manda ver)",
    "(?:vá|vai|siga) em frente",
    "(?:corrija|corrige|aplique) (?:tudo|tod[oa]s)",
  ],
  question: ["^(?:o que|por que|porquê|qual|quais|onde|quem)", "^como (?:é que|faço|posso|funciona|você)"],
  "follow-up": [
    "isso|isto|disso|nisso|ess[ae]s?",
    "(?:você|vc) (?:acabou de|escolheu|fez|usou|mudou|escreveu|acha)",
    "(?:seu|sua|teu|tua)s? (?:plano|código|mudanças?|alterações|solução|proposta|abordagem)",
    "^(?:mas|então|além disso|por que)",
    "também|em vez disso",
  ],
  "new-topic": [
    "(?:próxim[oa]|nov[oa]|outr[oa]) (?:tarefa|assunto|funcionalidade|pergunta|ticket)",
    "^outra coisa",
    "a propósito,|mudando de assunto|vamos passar para",
  ],
};
