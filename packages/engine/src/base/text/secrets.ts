export const MASK = "[secret]";

/** API keys and tokens that have a known prefix. */
const KEYS: readonly RegExp[] = [
  /\b(?:(?:sk|pk|rk)[-_]|gh[pousr]_|github_pat_|glpat-|npm_|pypi-|hf_|xox[a-z]-|xapp-|whsec_|AIza|GOCSPX-)[\w-]{16,}/g,
  /\b(?:ya29|SG)\.[\w.-]{16,}/g,
  /\b(?:AKIA|ASIA)[A-Z0-9]{16}\b/g,
  /(?<![\w-])eyJ[\w-]{8,}\.[\w-]{8,}[\w.-]*/g,
];

/** A private key's body ends where base64 does, so that a key which was cut short hides no more than itself. */
const PRIVATE_KEY =
  /-----BEGIN [A-Z ]{0,30}PRIVATE KEY[A-Z ]{0,6}-----.*(?:\r?\n[ \t]{0,40}[\w+/=]{1,100}$){0,200}(?:\s{1,40}-----END [A-Z ]{1,50}-----)?/gm;

/** Words that announce a secret, which are the first group and are kept. */
const ANNOUNCED: readonly RegExp[] = [
  /(:\/\/[^\s/:@]{0,64}:)[^\s/]+(?=@)/g,
  /(\b(?:[Bb]earer|Basic|[Aa]uthorization: [Tt]oken) )(?=[a-z]*[^a-z\s])[\w.~+/=-]{12,}/g,
  /((?:password|passwd|passphrase|pwd|secret|token|(?:api|access|account|private|secret)[_-]?key|credentials?)["']?[ \t]?[=:][ \t]{0,4})(?:"[^"\n]*"?|'[^'\n]*'?|[^\s"']+)/gi,
  /((?:\b|_)(?:KEY|PASS|PAT|AUTH)=)(?:"[^"\n]*"?|'[^'\n]*'?|[^\s"']+)/g,
  /(--(?:password|secret|token|api-key) )\S+/gi,
  /(\bcurl .{0,200}?(?:-u|--user) ["']?[^\s:]{1,64}:)[^\s"']+/g,
  /(hooks\.slack\.com\/services\/|discord\.com\/api\/webhooks\/)[\w/-]+/g,
  /(\d{8}:)AA[\w-]{30,}/g,
];

/** Keys of unknown kinds: long unbroken runs that mix letters and digits. */
const LONG_RUN = /[A-Za-z0-9+_=]{32,}/g;
const COMMIT = /^(?:[A-Za-z_]{0,30}[=_+])?[\da-f]{40}$/;
/** Slashes break base64 into short runs. A path has them too, but seldom changes between capitals and the rest. */
const BASE64 = /[A-Za-z0-9+/]{40,}/g;

const isKey = (run: string): boolean => /\d/.test(run) && /[a-z]/i.test(run) && !COMMIT.test(run);
const isRandom = (run: string): boolean => run.split(/[A-Z]+|\d+/).length > run.length / 4 && /[A-Z]/.test(run);

export function maskSecrets(text: string): string {
  const unkeyed = [PRIVATE_KEY, ...KEYS].reduce((rest, key) => rest.replace(key, MASK), text);
  return ANNOUNCED.reduce((rest, secret) => rest.replace(secret, `$1${MASK}`), unkeyed)
    .replace(BASE64, (run) => (isRandom(run) ? MASK : run))
    .replace(LONG_RUN, (run) => (isKey(run) ? MASK : run));
}

/** Masks only known keys, since a file's or a command's name must stay exact: `pk_orders_by_customer.sql` is no key. */
export const maskKeys = (name: string): string =>
  KEYS.reduce(
    (rest, key) => rest.replace(key, (found) => (/\d/.test(found) && /[A-Z]/.test(found) ? MASK : found)),
    name,
  );
