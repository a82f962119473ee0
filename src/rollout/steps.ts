const STEP_NAME =
  /^(?:(?:(?:global|train|training)[_ -]?)?(?:step|checkpoint|ckpt|iter|iteration)[_ =-]?)?(\d{1,15})$/i;

/** The step in text such as `200`, `step_200`, `global_step_200` or `checkpoint-40`. */
export function stepNamed(text: string): number | undefined {
  const digits = STEP_NAME.exec(text.trim())?.[1];
  return digits === undefined ? undefined : Number(digits);
}
