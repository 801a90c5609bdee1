import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { putAll, scratch } from "../../../../test/support/scratch.ts";

/** A checkout of which an agent owns `src/cart` and `docs/*.md`, beside the agent's own folder. */
export function estate(overrides = {}) {
  const root = scratch();
  const checkout = putAll(join(root, "shop"), {
    ".gitignore": "dist\n",
    "README.md": "A shop\n",
    "docs/cart.md": "Carts\n",
    "src/cart/total.ts": "1\n",
    "src/pay/card.ts": "2\n",
  });
  const folder = putAll(join(root, "agent"), {});
  const policy = {
    checkout,
    folders: [folder],
    owns: ["src/cart", "docs/*.md"],
    shell: true,
    allow: [],
    gates: [],
    ...overrides,
  };
  return { root, checkout, folder, policy };
}

export const git = (checkout, ...args) =>
  execFileSync("git", ["-c", "user.name=Test", "-c", "user.email=test@example.com", ...args], {
    cwd: checkout,
    stdio: "pipe",
  });

export const shell = (command) => ({ kind: "shell", command });
export const write = (...paths) => ({ kind: "write", paths });
