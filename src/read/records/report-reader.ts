import { realpathSync } from "node:fs";
import { dirname, isAbsolute, relative, resolve, sep } from "node:path";
import { type CheckReport, MALFORMED_REPORT, MISSING_REPORT, readChecks, readReport } from "../../rollout/checks.js";
import { AuditError } from "../../rollout/errors.js";
import type { Selection } from "../../rollout/selection.js";
import { isAbsent, type JsonObject } from "../../rollout/values.js";
import { quoted } from "../../rollout/wording.js";
import { isMissingFile, readSideFile } from "../files.js";
import { parseEmbeddedJson } from "../json-text.js";
import type { ReadSettings } from "../settings.js";
import type { Source } from "../sources/source.js";

/** Reads the checks of a log's records: inline, as JSON text, or from a file that lies within the log's root. */
export class ReportReader {
  private readonly settings: ReadSettings;
  private readonly selection: Selection;
  private log: Source;
  /** Links start from `folder`. Resolved when the first is met. */
  private places: { folder: string; root: string } | undefined;

  constructor(log: Source, settings: ReadSettings, selection: Selection) {
    this.log = log;
    this.settings = settings;
    this.selection = selection;
  }

  start(log: Source): void {
    this.log = log;
    this.places = undefined;
  }

  reportOf({ ctrf, checks }: JsonObject): CheckReport {
    if (isAbsent(ctrf) || ctrf === "")
      return isAbsent(checks) || checks === "" ? MISSING_REPORT : readChecks(parseEmbeddedJson(checks), undefined);
    if (typeof ctrf !== "string") return readReport(ctrf);
    return /^\s*[[{]/.test(ctrf) ? readReport(parseEmbeddedJson(ctrf, this.selection)) : this.linkedReport(ctrf);
  }

  private linkedReport(link: string): CheckReport {
    if (link.includes("\0")) return MALFORMED_REPORT;
    const { settings } = this;
    this.places ??= placesOf(this.log, settings);
    const path = resolve(this.places.folder, link.replaceAll("\\", "/"));
    const real = realPathOf(path);
    const inside = relative(this.places.root, real ?? path);
    if (inside.split(sep)[0] === ".." || isAbsolute(inside)) {
      const limit = settings.root === undefined ? "the log's folder" : "--root";
      throw new AuditError(
        `the ctrf path ${quoted(link)} leads outside ${limit}. To allow it, give a --root that holds the report.`,
      );
    }
    const report = real === undefined ? undefined : readSideFile(real, this.selection, settings.outputs);
    return report === undefined ? MISSING_REPORT : readReport(report);
  }
}

function placesOf(log: Source, { root }: ReadSettings): { folder: string; root: string } {
  const isStream = log.kind === "stdin" || log.base !== undefined;
  const folder = realpathSync.native((isStream ? root : undefined) ?? log.base ?? dirname(log.path));
  return { folder, root: root === undefined ? folder : realpathSync.native(root) };
}

function realPathOf(path: string): string | undefined {
  try {
    return realpathSync.native(path);
  } catch (error) {
    if (isMissingFile(error)) return undefined;
    throw error;
  }
}
