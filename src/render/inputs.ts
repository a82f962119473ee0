import { integer } from "../rollout/wording.js";

const MOST_NAMED = 6;

/** For saved reports, whose readers did not see the command. */
export function logsOf({ inputs = [] }: { readonly inputs?: readonly string[] | undefined }): string {
  const named = inputs.slice(0, MOST_NAMED).map((name) => (name === "-" ? "standard input" : name));
  const rest = inputs.length - named.length;
  return `${named.join(", ")}${rest > 0 ? ` and ${integer(rest)} more` : ""}`;
}
