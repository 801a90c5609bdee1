// A refusal names the command that lifts it, which a helpful agent would run. This prevents that accident, and no more.
const CHANGE = /\bescouade\b[^;&|\n]{0,500}?\sbrake\s+(?:--\S+\s+)*(?:lift|off|set)\b/;

export const tampersWithBrakes = (shell: string): boolean => CHANGE.test(shell);

export const TAMPERING =
  "Escouade refused this command: only a person lifts or changes a brake, from their own terminal. Stop, and tell the user why you were stopped.";
