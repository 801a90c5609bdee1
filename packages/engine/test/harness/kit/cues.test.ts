import { describe, expect, test } from "vitest";
import { LANGUAGES } from "../../../src/harness/kit/cues/languages.ts";
import { promptFacts } from "../../../src/harness/kit/prompt.ts";

const cuesOf = (prompt) => promptFacts(prompt).cues;
const SIGNALS = ["complaint", "fault", "check", "review", "go-ahead", "other-language"];

/** By language: prompts that have each cue, and plain requests that look like them and have no signal. */
const PROMPTS = {
  fr: {
    complaint: ["Ça ne marche toujours pas", "Ce n’est pas ce que je voulais", "tu as oublié le bouton", "annule ça"],
    fault: ["le panier ne s'affiche pas", "j'ai une erreur au démarrage"],
    repair: ["corrige le total"],
    review: ["regarde les commentaires sur la PR"],
    check: ["les tests échouent", "la CI est rouge"],
    "go-ahead": ["oui", "d'accord, vas-y"],
    question: ["pourquoi ce choix"],
    "follow-up": ["fais ça pour le panier"],
    "new-topic": ["passons à la facturation"],
    plain: [
      "Ajoute une page pour les cartes cadeaux avec un formulaire de saisie",
      "Affiche toujours le total, même sans article",
      "Le client peut annuler sa commande",
    ],
  },
  es: {
    complaint: ["sigue sin funcionar", "no es lo que pedí", "te olvidaste del botón", "me da el mismo error"],
    fault: ["el carrito no carga", "me sale un error al pagar"],
    repair: ["arréglalo"],
    review: ["mira los comentarios del PR"],
    check: ["los tests fallan", "falló el build"],
    "go-ahead": ["sí", "vale, hazlo", "si"],
    question: ["cómo se calcula el total", "¿hay descuentos"],
    "follow-up": ["haz eso en el carrito"],
    "new-topic": ["siguiente tarea: facturas"],
    plain: [
      "Añade una página para las tarjetas de regalo con un formulario sencillo",
      "Si el carrito está vacío, muestra un aviso",
      "Sigue el estilo de los otros archivos",
      "Todavía no tenemos facturas",
    ],
  },
  de: {
    complaint: ["Das funktioniert immer noch nicht", "du hast den Knopf vergessen", "Mach das rückgängig"],
    fault: ["Der Warenkorb lädt nicht", "ich bekomme einen Fehler"],
    repair: ["behebe den Absturz"],
    review: ["lies die Kommentare im PR"],
    check: ["die Tests schlagen fehl", "die CI ist rot"],
    "go-ahead": ["ja", "ja, mach weiter", "passt"],
    question: ["wie wird die Summe berechnet"],
    "follow-up": ["nimm stattdessen eine Liste"],
    "new-topic": ["nächste Aufgabe: Rechnungen"],
    plain: [
      "Füge eine Seite für Gutscheine hinzu und zeige dort das Guthaben an",
      "Mach das Logo größer",
      "Wir haben immer noch keine Rechnungen",
    ],
  },
  pt: {
    complaint: ["ainda não funciona", "não é isso", "você esqueceu o botão", "continua dando erro"],
    fault: ["o carrinho nao carrega", "deu um erro ao pagar"],
    repair: ["conserte o total"],
    review: ["veja os comentários do PR"],
    check: ["os testes estão falhando"],
    "go-ahead": ["sim", "pode seguir"],
    question: ["onde fica o total"],
    "follow-up": ["faça isso no carrinho"],
    "new-topic": ["próxima tarefa: faturas"],
    plain: [
      "Adicione uma página para os cartões de presente com um formulário simples",
      "Ja temos um carrinho",
      "Pode criar uma página de faturas",
      "Ainda não temos faturas",
    ],
  },
  ja: {
    complaint: ["まだ直っていません", "違います。合計のことです", "同じエラーが出ます", "元に戻して"],
    fault: ["カートが表示されません", "支払いでエラーが出ます"],
    repair: ["合計を修正してください"],
    review: ["レビューの指摘に対応して"],
    check: ["テストが落ちています", "CIが通らない"],
    "go-ahead": ["はい", "そのまま進めてください"],
    question: ["合計はどこで計算していますか"],
    "follow-up": ["それをカートにも使って"],
    "new-topic": ["次は請求書です"],
    plain: [
      "ギフトカードのページを追加して、残高と有効期限を一覧で表示できるようにしてください。",
      "プレビュー画面を追加して",
      "テストが失敗したら通知して",
      "違う色のボタンを追加して",
      "在庫がない商品は表示されないようにして",
    ],
  },
  zh: {
    complaint: ["还是不行", "不对，我说的是总价", "你忘了按钮", "還是有問題"],
    fault: ["购物车打不开", "支付报错了"],
    repair: ["修复总价"],
    review: ["看一下 PR 里的评论"],
    check: ["测试没通过", "CI 挂了"],
    "go-ahead": ["好的", "继续", "可以，就这样"],
    question: ["总价在哪里计算的吗"],
    "follow-up": ["把这个用在购物车"],
    "new-topic": ["下一个任务：发票"],
    plain: [
      "请添加一个礼品卡页面，在页面上显示余额和有效期，并且支持按照日期排序和按照金额筛选。",
      "用列表还是表格",
      "测试失败时发送通知",
      "可以添加一个发票页面",
      "不对外公开这个接口",
    ],
  },
};

describe.each(Object.entries(PROMPTS))("%s", (_, { plain, ...byCue }) => {
  const cases = Object.entries(byCue).flatMap(([cue, prompts]) => prompts.map((prompt) => [prompt, cue]));
  test.each(cases)("%s has the cue %s", (prompt, cue) => {
    expect(cuesOf(prompt)).toContain(cue);
  });

  test.each(plain)("%s has no signal", (prompt) => {
    expect(cuesOf(prompt).filter((cue) => SIGNALS.includes(cue))).toEqual([]);
  });
});

test.each([
  "Comment on each function, and give the sim a ton of logging",
  "Sim cards get a page of their own",
  "Add a pour-over kettle to the catalog",
  "Die rolls come from a seeded generator",
  "Vale should run on the docs",
])("the other languages find nothing in %j", (prompt) => {
  expect(cuesOf(prompt)).toEqual([]);
});

const FOREIGN = {
  Italian:
    "Aggiungi una pagina per le carte regalo, con il saldo e la data di scadenza, ma non cambiare ciò che c'è già",
  Dutch: "Voeg een pagina voor cadeaubonnen toe, los van de winkelwagen, en pas de les over dans aan die ik las",
  Polish: "Dodaj stronę kart podarunkowych, na której para przycisków pokazuje ich saldo oraz datę ważności",
  Korean:
    "기프트 카드 페이지를 추가하고 잔액과 유효 기간을 목록으로 보여 주세요 그리고 날짜순으로 정렬할 수 있게 해 주세요",
  Russian: "Добавь страницу подарочных карт и покажи на ней остаток и срок действия каждой карты",
};

test.each(Object.entries(FOREIGN))("%s is a language with no cues", (_, prompt) => {
  expect(cuesOf(prompt)).toEqual(["other-language"]);
});

test("every phrase is in lower case, since prompts are", () => {
  const phrases = Object.values(LANGUAGES).flatMap((table) => Object.values(table).flat());
  expect(phrases.filter((phrase) => /\p{Lu}/u.test(phrase.replace(/\\[SWDB]/g, "")))).toEqual([]);
});
