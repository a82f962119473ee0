import { ctrf } from "../formats/ctrf.js";
import { type Source, skipped } from "../sources/source.js";

/** The files that would be read alone, but beside a log of the same input are its reports or its summaries. */
export function companionsAmong(plan: readonly Source[]): Source[] {
  const isReport = ({ format }: Source): boolean => format === ctrf.name;
  const maybeSummary = ({ isFound, traits }: Source): boolean => isFound && !!traits?.isDoubtful && !traits.repeatsTask;
  const read = plan.filter(({ skipped }) => !skipped);
  const doubted = read.filter((source) => isReport(source) || maybeSummary(source));
  if (doubted.length === 0) return [];
  const logs = read.filter((source) => !isReport(source));
  const withLogs = new Set(logs.map(({ input }) => input));
  const withSureLogs = new Set(logs.filter(({ traits }) => !traits?.isDoubtful).map(({ input }) => input));
  // The shell makes separate inputs of `run/*`, so links to reports count from any input.
  const areLinked = logs.some(({ traits }) => traits?.linksReports);
  return doubted.flatMap((source) => {
    if (!isReport(source))
      return withSureLogs.has(source.input) ? skipped(source, "passed over", "no outcome or reward field", true) : [];
    return areLinked || withLogs.has(source.input) ? skipped(source, "side file", "a report beside a log", true) : [];
  });
}
