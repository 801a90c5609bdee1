const MASK = "[secret]";

/** Each pattern matches a secret alone; look-behinds keep the words that announce it. */
const SECRETS: readonly RegExp[] = [
  /-----BEGIN [A-Z ]{0,30}PRIVATE KEY-----.*/g,
  /\b(?:sk|pk|rk)[-_][\w-]{16,}/g,
  /\b(?:gh[pousr]_|github_pat_|glpat-|npm_|pypi-|hf_|xox[a-z]-|xapp-|whsec_|AIza|ya29\.|SG\.)[\w.-]{16,}/g,
  /\b(?:AKIA|ASIA)[A-Z0-9]{16}\b/g,
  /\beyJ[\w-]{8,}\.[\w-]{8,}[\w.-]*/g,
  /(?<=:\/\/[^\s/:@]{0,64}:)[^\s/]+(?=@)/g,
  /(?<=\b(?:Bearer|Basic) )(?=[a-z]*[^a-z\s])[\w.~+/=-]{12,}/g,
  /(?<=(?:password|passwd|pwd|secret|token|api[_-]?key|access[_-]?key|private[_-]?key|credentials?)["']?\s?[=:]\s{0,4})(?:"[^"]*"?|'[^']*'?|[^\s"']+)/gi,
  /(?<=--(?:password|secret|token|api-key) )\S+/gi,
];

/** Keys of unknown kinds: long unbroken runs that mix letters and digits. */
const LONG_RUN = /[A-Za-z0-9+_=]{32,}/g;

export function maskSecrets(text: string): string {
  const masked = SECRETS.reduce((rest, secret) => rest.replace(secret, MASK), text);
  return masked.replace(LONG_RUN, (run) => (/\d/.test(run) && /[a-z]/i.test(run) ? MASK : run));
}
