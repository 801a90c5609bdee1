import { createHash } from "node:crypto";
import { mkdirSync, rmSync } from "node:fs";
import { join, relative } from "node:path";
import { describe, expect, it } from "vitest";
import { put, putAll, scratch } from "../../../test/support/scratch.ts";
import { cursor } from "../src/adapter.ts";
import { Chat, call, jsonl, prompt, reply } from "./chat.ts";

const CHAT = jsonl([prompt("go")]);
const PLAIN = "user:\n<user_query>go</user_query>\n";
const namesIn = (root, sources) => sources.map(({ path }) => relative(root, path)).sort();

describe("history", () => {
  it("lists each chat once, and nothing else", () => {
    const home = scratch();
    const root = putAll(join(home, ".cursor/projects/p/agent-transcripts"), {
      "a.txt": PLAIN.repeat(9),
      "a/a.jsonl": CHAT,
      "a/subagents/d.jsonl": CHAT,
      "b.jsonl": CHAT,
      "c/c.txt": PLAIN,
      "d/d.jsonl": CHAT,
      "../terminals/1.txt": "$ ls",
      "../../.DS_Store": "",
    });
    const { sources, problems } = cursor.findHistory({ home, env: {} });
    expect(namesIn(root, sources)).toEqual(["a/a.jsonl", "a/subagents/d.jsonl", "b.jsonl", "c/c.txt"]);
    expect(problems).toEqual([]);
  });

  it("looks in CURSOR_CONFIG_DIR, and names what it cannot list", () => {
    const home = putAll(scratch(), { ".cursor/projects": "", "moved/projects/p/agent-transcripts/a.jsonl": CHAT });
    const { sources, problems } = cursor.findHistory({ home, env: { CURSOR_CONFIG_DIR: join(home, "moved") } });
    expect(sources).toHaveLength(1);
    expect(problems).toEqual([{ path: join(home, ".cursor/projects"), reason: "it is not a folder" }]);
  });

  it("takes a named transcript with its sub-agents, and no other file", () => {
    const root = putAll(scratch(), {
      "a/a.jsonl": CHAT,
      "a/subagents/b.jsonl": CHAT,
      "c.txt": PLAIN,
      "notes.txt": "user:\nhello\n",
      "claude.jsonl": jsonl([{ type: "user", sessionId: "s", message: { role: "user", content: "go" } }]),
    });
    const found = (name) => namesIn(root, cursor.findTranscript(join(root, name)));
    expect(["a/a.jsonl", "c.txt", "notes.txt", "claude.jsonl"].map(found)).toEqual([
      ["a/a.jsonl", "a/subagents/b.jsonl"],
      ["c.txt"],
      [],
      [],
    ]);
  });
});

describe("the working folder", () => {
  const cwdOf = ({ of }) => of("session-seen")[0].cwd;
  const make = (chat, ...names) => {
    for (const name of names) mkdirSync(join(chat.host.home, name), { recursive: true });
  };
  const reads = (chat) => call("Read", { path: join(chat.folder, "lib/a.js") });

  describe.each(["my-shop", "shop.io/v1.2", "My Work/the shop (old)", ".hidden/a_b", "café"])("%s", (name) => {
    it("is found on the disk", () => {
      const chat = new Chat(name);
      make(chat, name, "my", "shop");
      expect(cwdOf(chat.read([prompt("go")]))).toBe(chat.folder);
    });

    it("is found in tool calls once it is deleted", () => {
      const chat = new Chat(name);
      expect(cwdOf(chat.read([prompt("go"), call("Read", { path: "/etc/hosts" }), reads(chat)]))).toBe(chat.folder);
    });
  });

  it.each(["shop/src", "shop-src"])("is told from its namesake by a tool call: %s", (name) => {
    const chat = new Chat(name);
    make(chat, "shop/src", "shop-src");
    expect(cwdOf(chat.read([prompt("go"), reads(chat)]))).toBe(chat.folder);
  });

  it.each(["shop/src", "shop-src", "shop-src/店"])("is told from its namesake by the CLI's store: %s", (name) => {
    const chat = new Chat(name);
    make(chat, "shop/src", "shop-src/店");
    put(join(chat.host.home, ".cursor/chats", createHash("md5").update(chat.folder).digest("hex"), "one/store.db"), "");
    expect(cwdOf(chat.read([prompt("go")]))).toBe(chat.folder);
  });

  it("is put right when a tool call comes later", () => {
    const chat = new Chat("shop/src");
    make(chat, "shop-src");
    chat.read([prompt("go")]);
    const later = chat.read([prompt("go"), reads(chat)]);
    expect([later.restarted, cwdOf(later)]).toEqual([true, chat.folder]);
  });

  it("is kept after it is deleted, and never made up", () => {
    const chat = new Chat();
    make(chat, "shop");
    chat.read([prompt("go")]);
    rmSync(chat.folder, { recursive: true });
    expect(chat.read([prompt("go"), reply("Hello.")]).restarted).toBe(false);
    expect(cwdOf(new Chat().read([prompt("go")]))).toBeUndefined();
  });
});
