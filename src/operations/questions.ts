import { isMetricName } from "../audit/metrics/index.js";
import { parseSuccessRule } from "../read/records/success-rule.js";
import { KNOWN_WORDS } from "../reward/formula/names.js";
import { namesIn, type Tree } from "../reward/formula/tree.js";
import type { Questions } from "../reward/questions.js";
import type { Spec } from "../reward/spec.js";
import { AuditError } from "../rollout/errors.js";
import { ROLLOUT_FIELDS } from "../rollout/rollout.js";
import { isObject } from "../rollout/values.js";
import { quoted } from "../rollout/wording.js";
import type { InputOptions } from "./options.js";

const PYTHON_WORDS = "and or not in is if else for lambda None True False re math np record labels defined".split(" ");

function checkName(name: string): void {
  if (!/^[a-z]\w*$/i.test(name))
    throw new AuditError(`--define ${quoted(name)}: write NAME=EXPR, with a name of letters, digits and _.`);
  if ([...PYTHON_WORDS, ...KNOWN_WORDS, ...ROLLOUT_FIELDS].includes(name) || isMetricName(name))
    throw new AuditError(`--define ${name}: this name has a meaning already. Choose another.`);
}

/** The definition that a path such as that of `--by` names, as `NAME` or `defined.NAME`. */
export function definitionAt(path: string | undefined, { define = {} }: InputOptions): string | undefined {
  const name = path?.replace(/^defined\./, "");
  return name !== undefined && Object.hasOwn(define, name) ? name : undefined;
}

/** Undefined if nothing is asked. Check counts and divisors in a question are those of `spec`. */
export async function questionsOf(options: InputOptions, spec: Spec): Promise<Questions | undefined> {
  const { define = {}, where, success } = options;
  if (!isObject(define)) throw new AuditError("the option define must map names to expressions.");
  const names = Object.keys(define);
  if (names.length === 0 && where === undefined) return undefined;
  const { parseFormula } = await import("../reward/formula/parse.js");
  const parsed = (flag: string, expression: unknown): Tree => {
    try {
      return parseFormula(String(expression));
    } catch (error) {
      throw error instanceof AuditError ? new AuditError(`${flag}: ${error.problem}`) : error;
    }
  };
  const definitions = names.map((name, position) => {
    checkName(name);
    const tree = parsed(`--define ${name}`, define[name]);
    const later = namesIn(tree).find(({ path }) => names.indexOf(path) > position);
    if (later) throw new AuditError(`--define ${name} uses ${later.path}, which is defined after it. Swap the two.`);
    return { name, tree };
  });
  return {
    definitions,
    where: where === undefined ? undefined : parsed("--where", where),
    outcome: definitionAt(success && parseSuccessRule(success).path, options),
    hygiene: spec.hygiene,
    divisors: spec.divisors,
  };
}
