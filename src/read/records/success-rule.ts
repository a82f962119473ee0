import type { CheckReport } from "../../rollout/checks.js";
import { AuditError } from "../../rollout/errors.js";
import { asNumber, asTruth, isAbsent, numberIn, TOLERANCE } from "../../rollout/values.js";
import { quoted } from "../../rollout/wording.js";

/** A parsed `--success` expression. */
export interface SuccessRule {
  readonly text: string;
  /** Undefined for `all-checks`. */
  readonly path: string | undefined;
  /** The outcome, given the value at the path; null is unknown. */
  decide(value: unknown, report: CheckReport): boolean | null;
}

const COMPARISONS: Record<string, (difference: number) => boolean> = {
  ">=": (difference) => difference >= -TOLERANCE,
  "<=": (difference) => difference <= TOLERANCE,
  ">": (difference) => difference > TOLERANCE,
  "<": (difference) => difference < -TOLERANCE,
  "==": (difference) => Math.abs(difference) <= TOLERANCE,
  "!=": (difference) => Math.abs(difference) > TOLERANCE,
};

const EXPRESSION = /^([^<>=!]+?)\s*(?:(>=|<=|==|!=|>|<)\s*([^<>=!&|]+))?$/;

export function outcomeIn(value: unknown, path: string): boolean | null {
  const outcome = asTruth(value);
  if (outcome !== undefined) return outcome;
  const example = asNumber(value) === undefined ? `${path}==WORD` : `${path}>=1`;
  throw new AuditError(`${path} is ${quoted(value)}, neither true nor false. Say what passes: --success '${example}'.`);
}

function allChecksPassed(_value: unknown, { state, passed, ran }: CheckReport): boolean | null {
  return state === "missing" || state === "malformed" ? null : passed > 0 && passed === ran;
}

export function parseSuccessRule(expression: string): SuccessRule {
  const text = expression.trim();
  if (text === "all-checks") return { text, path: undefined, decide: allChecksPassed };
  const [, path, operator, operand = ""] = EXPRESSION.exec(text) ?? [];
  const limit = asNumber(operand);
  const comparesText = operator === "==" || operator === "!=";
  if (path === undefined || (operator !== undefined && !comparesText && !Number.isFinite(limit))) {
    throw new AuditError(
      `--success ${quoted(text)} is not understood. Write PATH, 'PATH>=1' (or >, <=, <, ==, !=) or all-checks.`,
    );
  }
  if (operator === undefined) return { text, path, decide: (value) => outcomeIn(value, path) };
  if (limit === undefined) {
    const word = operand.replace(/^(["'])(.*)\1$/, "$2");
    return {
      text,
      path,
      decide: (value) => (isAbsent(value) ? null : (String(value) === word) === (operator === "==")),
    };
  }
  const holds = COMPARISONS[operator]!;
  const decide = (value: unknown): boolean | null => {
    const number = numberIn(value, path);
    return number === undefined || Number.isNaN(number) ? null : holds(number - limit);
  };
  return { text, path, decide };
}
