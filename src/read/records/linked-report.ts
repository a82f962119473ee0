import { realpathSync } from "node:fs";
import { dirname, isAbsolute, relative, resolve, sep } from "node:path";
import { type CheckReport, MALFORMED_REPORT, MISSING_REPORT, readReport } from "../../rollout/checks.js";
import { AuditError } from "../../rollout/errors.js";
import type { Selection } from "../../rollout/selection.js";
import { quoted } from "../../rollout/wording.js";
import { isMissingFile, readSideFile } from "../files.js";
import type { ReadSettings } from "../settings.js";
import type { Source } from "../sources/source.js";

/** Reads the CTRF files that one log points to, and none outside its root. */
export function linkedReportReader(
  log: Source,
  settings: ReadSettings,
  selection: Selection,
): (link: string) => CheckReport {
  const isStream = log.kind === "stdin" || log.base !== undefined;
  const folder = realpathSync.native((isStream ? settings.root : undefined) ?? log.base ?? dirname(log.path));
  const root = settings.root === undefined ? folder : realpathSync.native(settings.root);
  return (link) => {
    if (link.includes("\0")) return MALFORMED_REPORT;
    const path = resolve(folder, link.replaceAll("\\", "/"));
    const real = realPathOf(path);
    const inside = relative(root, real ?? path);
    if (inside.split(sep)[0] === ".." || isAbsolute(inside)) {
      const limit = settings.root === undefined ? "the log's folder" : "--root";
      throw new AuditError(
        `the ctrf path ${quoted(link)} leads outside ${limit}. To allow it, give a --root that holds the report.`,
      );
    }
    const report = real === undefined ? undefined : readSideFile(real, selection, settings.outputs);
    return report === undefined ? MISSING_REPORT : readReport(report);
  };
}

function realPathOf(path: string): string | undefined {
  try {
    return realpathSync.native(path);
  } catch (error) {
    if (isMissingFile(error)) return undefined;
    throw error;
  }
}
