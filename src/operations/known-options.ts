import { AuditError } from "../rollout/errors.js";
import { nearest } from "../rollout/wording.js";

// One list for all operations, so that one options object can serve several.
const OPTION_NAMES = [
  ...["inputs", "fields", "success", "families", "inputFormat", "root", "skipMalformed", "threads", "outputs"],
  ...["stdin", "onProgress", "onWarning", "spec", "specs", "weights", "weightsFile", "divisors", "divisorsBySpec"],
  ...["contract", "hygiene", "hygieneTags", "plugins", "threshold", "advantage", "byTask", "max", "min"],
  ...["maxIncrease", "baseline", "defaultLimits", "maxUnaudited", "id", "task", "step", "quantile", "rules"],
  ...["turns", "keep", "allowEmpty"],
];
const LISTS = ["inputs", "outputs", "plugins", "hygieneTags", "keep"];

/** In plain JavaScript nothing else would catch a mistyped `max`, and the gate would pass without it. */
export function refuseUnknownOptions(options: object): void {
  for (const [name, value] of Object.entries(options)) {
    if (!OPTION_NAMES.includes(name)) throw new AuditError(`unknown option "${name}". ${nearest(name, OPTION_NAMES)}`);
    const isList = Array.isArray(value) && value.every((item) => typeof item === "string");
    if (LISTS.includes(name) && value !== undefined && !isList)
      throw new AuditError(`the option ${name} must be an array of strings.`);
  }
}
