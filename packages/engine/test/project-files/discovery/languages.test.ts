import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { putAll, scratch } from "../../../../../test/support/scratch.ts";
import { DefinitionFinder } from "../../../src/project-files/discovery/definitions.ts";
import { discover } from "../../../src/project-files/discovery/discover.ts";
import { saysOf } from "../../../src/project-files/discovery/live-state.ts";

// One workflow in each language. `inWords` is the return of `check` again, with its maximum spelt out.
const TEXTS = {
  English: {
    scope:
      "Ask the user what they want, and write the answers to `notes/SCOPE.md`.\n\nDo not run /ship at this point.\n\nThen run /design.",
    design:
      "If the scope is missing, run /scope first.\n\nRead `notes/SCOPE.md`. Save the plan in `notes/PLAN.md`.\n\n## Next steps\n\n- /build\n\n## Related commands\n\n- /tidy",
    build:
      "Read `notes/PLAN.md` and do each task.\n\nLaunch the `reviewer` sub-agent on the diff. If it objects, fix the code and launch `reviewer` again, at most 3 times.\n\nWhen you are done, move on to /check.",
    check:
      "Run the whole test suite.\n\nIf a test does not pass, go back to /build (at most 2 times).\n\nNext step: /ship.",
    inWords: "If a test does not pass, go back to /build, no more than four times.",
    ship: "Open the pull request.\n\nThe work is done when the pull request is merged.",
    tidy: "Remove the unused imports of the open file. Ask at most 5 questions.",
    state: ["Phase 3 of 6", "Status: ", "in progress"],
  },
  French: {
    scope:
      "Demande à l’utilisateur ce qu’il veut et écris les réponses dans `notes/SCOPE.md`.\n\nNe lance pas /ship à ce stade.\n\nLance ensuite /design.",
    design:
      "Si le cadrage manque, lance d’abord /scope.\n\nLis `notes/SCOPE.md`. Enregistre le plan dans `notes/PLAN.md`.\n\n## Prochaines étapes\n\n- /build\n\n## Voir aussi\n\n- /tidy",
    build:
      "Lisez `notes/PLAN.md` et réalisez chaque tâche.\n\nLancez le sous-agent `reviewer` sur le diff. S’il a des objections, corrigez le code et relancez `reviewer`, 3 fois au plus.\n\nUne fois terminé, passez à /check.",
    check:
      "Exécuter toute la suite de tests.\n\nSi un test ne passe pas, revenir à /build (2 fois maximum).\n\nÉtape suivante : /ship.",
    inWords: "Si un test ne passe pas, retourne à /build, pas plus de quatre fois.",
    ship: "Ouvre la pull request.\n\nLe travail est terminé quand la pull request est fusionnée.",
    tidy: "Supprime les imports inutiles du fichier ouvert. Pose au plus 5 questions.",
    state: ["Phase : 3 sur 6", "Statut : ", "en cours"],
  },
  Spanish: {
    scope:
      "Pregunta al usuario qué quiere y escribe las respuestas en `notes/SCOPE.md`.\n\nNo ejecutes /ship todavía.\n\nDespués, ejecuta /design.",
    design:
      "Si falta el alcance, ejecuta primero /scope.\n\nLee `notes/SCOPE.md`. Guarda el plan en `notes/PLAN.md`.\n\n## Próximos pasos\n\n- /build\n\n## Comandos relacionados\n\n- /tidy",
    build:
      "Lea `notes/PLAN.md` y realice cada tarea.\n\nLance el subagente `reviewer` con el diff. Si pone objeciones, corrija el código y lance `reviewer` de nuevo, hasta 3 veces.\n\nAl terminar, continúe con /check.",
    check:
      "Ejecutar todas las pruebas del proyecto.\n\nSi una prueba no pasa, volver a /build (máximo 2 intentos).\n\nSiguiente paso: /ship.",
    inWords: "Si una prueba no pasa, vuelve a /build, cuatro veces como máximo.",
    ship: "Abre el pull request.\n\nEl trabajo termina cuando el pull request se fusiona.",
    tidy: "Elimina los imports sin usar del archivo abierto. Haz como máximo 5 preguntas.",
    state: ["Fase 3 de 6", "Estado: ", "en curso"],
  },
  German: {
    scope:
      "Frage den Nutzer, was er möchte, und schreibe die Antworten in `notes/SCOPE.md`.\n\nFühre /ship noch nicht aus.\n\nFühre danach /design aus.",
    design:
      "Wenn der Umfang fehlt, führe zuerst /scope aus.\n\n`notes/SCOPE.md` lesen. Den Plan in `notes/PLAN.md` speichern.\n\n## Nächste Schritte\n\n- /build\n\n## Siehe auch\n\n- /tidy",
    build:
      "Lesen Sie `notes/PLAN.md` und erledigen Sie jede Aufgabe.\n\nStarten Sie den Subagenten `reviewer` mit dem Diff. Wenn er Einwände hat, korrigieren Sie den Code und starten Sie `reviewer` erneut, höchstens 3-mal.\n\nFahren Sie mit /check fort.",
    check:
      "Die ganze Testsuite ausführen.\n\nFalls ein Test nicht besteht, zu /build zurückkehren (max. 2 Runden).\n\nNächster Schritt: /ship.",
    inWords: "Wenn ein Test nicht besteht, gehe zurück zu /build, höchstens viermal.",
    ship: "Öffne den Pull Request.\n\nDie Arbeit ist fertig, wenn der Pull Request gemergt ist.",
    tidy: "Entferne die ungenutzten Importe der offenen Datei. Stelle höchstens 5 Fragen.",
    state: ["Phase 3 von 6", "Status: ", "in Arbeit"],
  },
  Portuguese: {
    scope:
      "Pergunte ao usuário o que ele quer e escreva as respostas em `notes/SCOPE.md`.\n\nNão rode o /ship por enquanto.\n\nEm seguida, execute /design.",
    design:
      "Se faltar o escopo, rode primeiro o /scope.\n\nLeia `notes/SCOPE.md`. Salve o plano em `notes/PLAN.md`.\n\n## Próximos passos\n\n- /build\n\n## Veja também\n\n- /tidy",
    build:
      "Leia `notes/PLAN.md` e faça cada tarefa.\n\nAcione o subagente `reviewer` com o diff. Se houver objeções, corrija o código e acione o `reviewer` novamente, até 3 vezes.\n\nAo terminar, siga para o /check.",
    check:
      "Rodar todos os testes do projeto.\n\nSe um teste não passar, voltar ao /build (no máximo 2 tentativas).\n\nPróximo passo: /ship.",
    inWords: "Se um teste não passar, volte para o /build, quatro vezes no máximo.",
    ship: "Abra o pull request.\n\nO trabalho termina quando o pull request for mesclado.",
    tidy: "Remova os imports sem uso do arquivo aberto. Faça no máximo 5 perguntas.",
    state: ["Fase 3 de 6", "Situação: ", "em andamento"],
  },
  Japanese: {
    scope:
      "ユーザーに要望を聞き、回答を `notes/SCOPE.md` に書いてください。\n\nこの時点では /ship を実行しないでください。\n\n次に /design を実行してください。",
    design:
      "スコープがない場合は、先に /scope を実行する。\n\n`notes/SCOPE.md` を読む。計画を `notes/PLAN.md` に保存する。\n\n## 次のステップ\n\n- /build\n\n## 関連コマンド\n\n- /tidy",
    build:
      "`notes/PLAN.md` を読み、各タスクを実装します。\n\n`reviewer` サブエージェントを起動して差分を渡します。指摘があればコードを修正し、`reviewer` を再度起動します（最大3回）。\n\n終わったら/checkに進みます。",
    check: "すべてのテストを実行する。\n\nテストが通らない場合は /build に戻る（２回まで）。\n\n次のステップ：/ship",
    inWords: "テストが通らなければ、最大四回まで /build に戻ってください。",
    ship: "プルリクエストを開く。\n\nプルリクエストがマージされたら完了です。",
    tidy: "開いているファイルの不要な import を削除する。質問は最大5個にする。",
    state: ["フェーズ：3／6", "ステータス：", "進行中"],
  },
  "simplified Chinese": {
    scope:
      "询问用户的需求，并把回答写入 `notes/SCOPE.md`。\n\n此时不要运行 /ship。\n\n不要修改代码，然后运行 /design。",
    design:
      "如果还没有范围说明，请先运行 /scope。\n\n读取 `notes/SCOPE.md`。将计划保存到 `notes/PLAN.md`。\n\n## 下一步\n\n- /build\n\n## 相关命令\n\n- /tidy",
    build:
      "阅读 `notes/PLAN.md` 并完成每项任务。\n\n启动 `reviewer` 子代理审查改动。如果有问题，修复代码并再次启动 `reviewer`，最多重试 3 次。\n\n完成后，进入/check。",
    check: "运行全部测试。\n\n如果测试不通过，返回 /build（最多 2 轮）。\n\n下一步：/ship",
    inWords: "如果测试不通过，回到 /build，不超过四次。",
    ship: "发起合并请求。\n\n合并请求被合并后，工作即完成。",
    tidy: "删除当前文件中未使用的导入。最多提 5 个问题。",
    state: ["阶段 3，共 6 个", "状态：", "进行中"],
  },
  "traditional Chinese": {
    scope: "詢問使用者的需求，並將回答寫入 `notes/SCOPE.md`。\n\n此時請勿執行 /ship。\n\n接著執行 /design。",
    design:
      "若還沒有範圍說明，請先執行 /scope。\n\n讀取 `notes/SCOPE.md`。將計畫儲存到 `notes/PLAN.md`。\n\n## 後續步驟\n\n- /build\n\n## 相關指令\n\n- /tidy",
    build:
      "閱讀 `notes/PLAN.md` 並完成每項任務。\n\n啟動 `reviewer` 子代理審查變更。若有問題，修正程式碼並重新啟動 `reviewer`，至多 3 次。\n\n完成後，請執行 /check。",
    check: "執行全部測試。\n\n測試未通過時，退回 /build（最多兩輪）。\n\n下一步：/ship",
    inWords: "如果測試未通過，回到 /build，不超過四次。",
    ship: "發起合併請求。\n\n合併請求被合併後，工作即結束。",
    tidy: "刪除目前檔案中未使用的匯入。最多提 5 個問題。",
    state: ["階段：3/6", "狀態：", "進行中"],
  },
};

const adapter = {
  harness: "test",
  findDefinitions: (_, project) =>
    ["command", "agent"].map((kind) => ({ path: join(project, ".claude", `${kind}s`), kind, scope: "project" })),
};

function read(commands) {
  const project = putAll(scratch(), {
    ...Object.fromEntries(Object.entries(commands).map(([name, text]) => [`.claude/commands/${name}.md`, text])),
    ".claude/agents/reviewer.md": "---\nname: reviewer\n---\n",
  });
  return discover(new DefinitionFinder([adapter], { home: "/nowhere", env: {} }).inProject(project).definitions);
}

const ways = ({ transitions }) =>
  transitions.map(({ from, to, back, max }) => `${from} ${back ? "↩" : "→"} ${to}${max ? ` ${max}` : ""}`).sort();

describe.each(Object.entries(TEXTS))("in %s", (_, { inWords, state, ...commands }) => {
  test("the steps are in order, with their sub-agent, and the lone command is left out", () => {
    const { workflows, alone } = read(commands);
    expect(
      workflows.map(({ steps }) => steps.map(({ name, agents }) => [name, ...agents.map((agent) => agent.name)])),
    ).toEqual([[["scope"], ["design"], ["build", "reviewer"], ["check"], ["ship"]]]);
    expect(alone.map(({ name }) => name)).toEqual(["tidy"]);
  });

  test("next steps and returns are ways; a negation, a prerequisite and a related list are not", () => {
    expect(ways(read(commands).workflows[0])).toEqual([
      "build → check",
      "build ↩ build 3",
      "check → ship",
      "check ↩ build 2",
      "design → build",
      "scope → design",
    ]);
  });

  test("a return keeps its condition, and its maximum may be in words", () => {
    const [{ transitions }] = read({ ...commands, check: inWords }).workflows;
    expect(transitions.filter(({ from }) => from === "check")).toMatchObject([
      {
        to: "build",
        back: true,
        max: 4,
        condition: expect.stringMatching(/^[^/]*(?:test|prueba|テスト|测试|測試)[^/]*$/i),
      },
    ]);
  });

  test("files have their writers and readers, and the last step gives the exit", () => {
    const [{ stateFiles, exit }] = read(commands).workflows;
    expect(Object.fromEntries(stateFiles.map(({ path, ...steps }) => [path, steps]))).toEqual({
      "notes/SCOPE.md": { writtenBy: ["scope"], readBy: ["design"] },
      "notes/PLAN.md": { writtenBy: ["design"], readBy: ["build"] },
    });
    expect(exit).toMatch(/pull request|プルリクエスト|合并请求|合併請求/i);
  });

  test("a state file gives its phase and status", () => {
    const [phase, label, status] = state;
    expect(saysOf(`${phase}\n${label}${status}\n`)).toEqual({ phase: { done: 3, total: 6 }, checked: null, status });
  });
});
