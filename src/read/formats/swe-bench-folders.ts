import { existsSync, readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { JsonObject } from "../../rollout/values.js";
import { parentSource, type Source } from "../sources/source.js";

const LOG = "run_instance.log";
const HARNESS_FILES = [LOG, "patch.diff", "eval.sh", "test_output.txt"];
const INSTANCE_ID = /^.+__.+-\d+$/;

const CAUSES: [sign: RegExp, error: string][] = [
  [/Patch Apply Failed/, "patch_not_applied"],
  [/timed out|Timeout error/i, "test_timeout"],
];

/** The report that the harness never wrote, as when the patch did not apply. */
export function unreportedInstance(folder: Source): JsonObject {
  const log = join(folder.path, LOG);
  const text = existsSync(log) ? readFileSync(log, "latin1") : "";
  const error = CAUSES.find(([sign]) => sign.test(text))?.[1] ?? "no_report";
  return { [basename(folder.home)]: { resolved: false, error } };
}

/** An instance's folder is one rollout: its report if it has one, else the folder itself. */
export function gatherInstances(sources: Source[]): Source[] {
  const holding = (name: string): string[] =>
    sources.filter(({ home }) => home.endsWith(name) && basename(home) === name).map(({ home }) => dirname(home));
  const hasInstanceName = (folder: string): boolean => INSTANCE_ID.test(basename(folder));
  const runs = new Set(holding("report.json").filter(hasInstanceName).map(dirname));
  const patched = holding("patch.diff").filter((folder) => hasInstanceName(folder) && runs.has(dirname(folder)));
  const instances = new Set([...holding(LOG), ...patched]);
  if (instances.size === 0) return sources;
  const seen = new Set<string>();
  return sources.flatMap((source) => {
    const folder = parentSource(source);
    if (!instances.has(folder.home) || !HARNESS_FILES.includes(basename(source.home))) return [source];
    if (seen.has(folder.home) || existsSync(join(folder.path, "report.json"))) return [];
    seen.add(folder.home);
    return [{ ...folder, format: "swe-bench" }];
  });
}
