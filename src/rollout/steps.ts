import { AuditError } from "./errors.js";
import { numberIn } from "./values.js";

const STEP_NAME =
  /^(?:(?:(?:global|train|training)[_ -]?)?(?:step|checkpoint|ckpt|iter|iteration)[_ =-]?)?(\d{1,15})$/i;

/** The step in text such as `200`, `step_200`, `global_step_200` or `checkpoint-40`. */
export function stepNamed(text: string): number | undefined {
  const digits = STEP_NAME.exec(text.trim())?.[1];
  return digits === undefined ? undefined : Number(digits);
}

/** The step that a field gives, as a number or by name. */
export function stepIn(value: unknown): number | undefined {
  const step = (typeof value === "string" ? stepNamed(value) : undefined) ?? numberIn(value, "step");
  if (step === undefined || Number.isFinite(step)) return step;
  if (Number.isNaN(step)) return undefined;
  throw new AuditError(`step is ${step}. Write the number of the training step.`);
}
