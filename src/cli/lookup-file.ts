import type { Lookup } from "../index.js";
import { renderJson } from "../render/json.js";
import { AuditError } from "../rollout/errors.js";
import type { Invocation } from "./invocation.js";
import { checkWritable, writeWhole } from "./output-file.js";

/** A lookup is frozen for a whole training run, so it is never replaced without `--force`. */
export function lookupFileOf({ flags: { out, force } }: Invocation): string {
  if (out === undefined) throw new AuditError("--out FILE is required, for example --out divisors.yaml.");
  if (/\.(csv|tsv|txt|jsonl)$/i.test(out))
    throw new AuditError("a lookup is written as YAML or JSON. End the name in .yaml or .json.", { file: out });
  checkWritable(out, { mayReplace: Boolean(force) });
  return out;
}

export async function saveLookup(file: string, lookup: Lookup): Promise<void> {
  const text = /\.json$/i.test(file) ? renderJson(lookup) : (await import("../render/yaml.js")).renderYaml(lookup);
  await writeWhole(file, (write) => write(text));
}
