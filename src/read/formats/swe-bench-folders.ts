import { existsSync, readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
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

/** By the harness's log, or by a patch in a folder named for an instance, in a run that has reports. */
function isInstance({ path, home }: Source): boolean {
  if (existsSync(join(path, LOG))) return true;
  const hasReport = (name: string): boolean =>
    INSTANCE_ID.test(name) && existsSync(join(path, "..", name, "report.json"));
  return (
    INSTANCE_ID.test(basename(home)) &&
    existsSync(join(path, "patch.diff")) &&
    readdirSync(join(path, "..")).some(hasReport)
  );
}

/** An instance's folder is one rollout: its report if it has one, else the folder itself. */
export function gatherInstances(sources: Source[]): Source[] {
  const isHarnessFile = ({ kind, home }: Source): boolean => kind === "file" && HARNESS_FILES.includes(basename(home));
  if (!sources.some(isHarnessFile)) return sources;
  const seen = new Set<string>();
  return sources.flatMap((source) => {
    const folder = parentSource(source);
    if (!isHarnessFile(source) || !isInstance(folder)) return [source];
    if (seen.has(folder.home) || existsSync(join(folder.path, "report.json"))) return [];
    seen.add(folder.home);
    return [{ ...folder, format: "swe-bench" }];
  });
}
