// What looks like a secret. Every repeat is bounded, and callers pass a few thousand characters at a time.

const NAMES = "secret|passw(?:or)?d|passphrase|pwd|token|(?:api|access|private|auth)[_-]?key|credentials?";
const VALUE = String.raw`[^\s"'\\,;&()[\]{}<>$][^\s"'\\,;&]{3,500}`;

/** The secret is the last group that matched, else the whole match. */
const PATTERNS = [
  /-----BEGIN [A-Z ]{0,30}PRIVATE KEY[A-Z ]{0,10}-----[^-]{0,8000}/dg,
  /\b(?:[sprx]k[-_]|gh[pousr]_|github_pat_|glpat-|xox[a-z]-|xai-|hf_|gsk_|npm_|pypi-|ya29\.)(?=[\w-]{16})[\w.-]{16,500}/dg,
  /\b(?:AKIA|ASIA|AIza)[\w-]{12,60}/dg,
  /\beyJ[\w-]{8,2000}\.[\w.-]{8,4000}/dg,
  /\b(?:Bearer|Basic) {1,4}((?=[a-z]{0,40}[A-Z\d][a-z]{0,40}[A-Z\d_-]|[a-z]{20})[\w.~+/=-]{8,500})/dg,
  /:\/\/[^\s/:@]{0,100}:([^\s/@]{1,200})@/dg,
  /(?:\s-u|--user|\bsshpass -p)[ =]["']?(?:[^\s:"']{1,100}:|(?<=-p.{1,2}))([^\s"']{3,200})/dg,
  /\b(?:mysql\w{0,8}|mariadb\S{0,8}|7z[ar]?|(?:un)?rar)\s[^\n]{0,200}?(?<=\s)-p["']?([^\s"']{3,200})/dg,
  /\b(?:(?:docker|podman|helm|az|oc) [^\n]{0,40}?login|mongo\w{0,8}|redis-cli)\s[^\n]{0,200}?(?<=\s)-[pa] ["']?([^\s"']{3,200})/dg,
  /\bpass(?:word|phrase) is:? ["'`]?((?=[a-z]{0,40}[A-Z\d])[^\s"'`]{4,200})/dg,
  new RegExp(`(?:${NAMES}|_key|_pass)(?:[_-]\\w{1,20})?\\\\?["']? {0,4}[:=] {0,4}\\\\?["']?(${VALUE})`, "dgi"),
  new RegExp(`--[\\w-]{0,20}(?:${NAMES}) {1,4}["']?(${VALUE})`, "dgi"),
];

const LONG_RUN = /[A-Za-z\d+/_-]{20,}/g;

/** Keys and hashes change between letters, capitals and digits far more often than names and paths do. */
function looksRandom(run: string): boolean {
  if (/[\da-f]{32}|[\da-f]{8}(?:-[\da-f]{4}){3}-/i.test(run) && /\d/.test(run) && /[a-f]/i.test(run)) return true;
  const changes = run.match(/[a-z](?=[A-Z\d])|[A-Z](?=\d)|\d(?=[A-Za-z])/g)?.length ?? 0;
  return changes >= run.length / (/\d/.test(run) ? 5 : 4);
}

/** The text with each character of a secret replaced by `MASK`, so that positions stay as they are. */
export function masked(text: string): string {
  const spans = PATTERNS.flatMap((pattern) => [...text.matchAll(pattern)].map(({ indices }) => indices!.at(-1)!));
  for (const { 0: run, index } of text.matchAll(LONG_RUN))
    if (looksRandom(run)) spans.push([index, index + run.length]);
  if (spans.length === 0) return text;
  const characters = text.split("");
  for (const [from, to] of spans) characters.fill(MASK, from, to);
  return characters.join("");
}

/** A noncharacter, which no text is meant to hold. */
export const MASK = "\uffff";

/** Of a masked text. */
export function withMasksNamed(text: string): string {
  return text.replace(/\uffff+/g, "[secret]");
}

export function redacted(text: string): string {
  return withMasksNamed(masked(text));
}
