// One plan, in both forms.

export const YAML_PLAN = `# Agreed on Monday.
title: Discount codes
feature_slug: discounts
verdict: SUITABLE
test_command: npm test # all of it
lint_command: none
file_ownership:
  - { file: src/codes.js, agent: A, wave: 1, action: new }
  - { file: src/cart.js, agent: B, wave: 1 }
  - { file: src/checkout/, agent: C, wave: 2, depends_on: [A, B] }
interface_contracts:
  - name: rateOf
    definition: "rateOf(code: string): number"
scaffolds:
  - file_path: src/types.js
    contents: The Discount type
    status: pending
quality_gates:
  level: standard
  gates:
    - type: build
      command: npm run build
      required: true
waves:
  - number: 1
    agents:
      - id: A
        role: Codes
        task: Look a code up.
        files: [src/codes.js]
      - id: B
        role: Cart
        task: Take the rate off the total.
        files: [src/cart.js]
  - number: 2
    agents:
      - id: C
        role: Checkout
        harness: codex
        model: small
        task: |
          Ask for a code.
pre_mortem: { overall_risk: low }
escouade:
  setup: npm ci
  copy: [.env]
`;

export const MARKDOWN_PLAN = `# IMPL: Discount codes

## Suitability Assessment

Verdict: SUITABLE
test_command: \`npm test\`
lint_command: none

## Quality Gates

level: standard

gates:
  - type: build
    command: npm run build
    required: true

## Scaffolds

| File | Contents | Import path | Status |
|------|----------|-------------|--------|
| \`src/types.js\` | The Discount type | - | pending |

## Interface Contracts

### rateOf

rateOf(code: string): number

## File Ownership

~~~yaml type=impl-file-ownership
| File | Agent | Wave | Depends On |
|------|-------|------|------------|
| \`src/codes.js\` (new) | A | 1 | - |
| src/cart.js | B | 1 | - |
| src/checkout/ | C | 2 | A, B |
~~~

~~~yaml type=escouade
setup: npm ci
copy: [.env]
~~~

## Wave 1

### Agent A - Codes

Look a code up.

### Agent B - Cart

Take the rate off the total.

---

## Wave 2

### Agent C - Checkout

**Harness:** codex
**Model:** small

Ask for a code.
`.replaceAll("~~~", "```");
