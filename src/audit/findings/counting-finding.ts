import type { Run } from "../../run/run.js";
import type { RolloutCount } from "../metrics/measure.js";
import { type Evidence, type FindingKind, type Matches, search, searchAmong } from "./evidence.js";
import type { Severity } from "./finding.js";

type FlagColumn = (columns: Run["columns"]) => { exists: boolean; at(row: number): boolean };

function searchFlagged({ run }: Evidence, column: FlagColumn): Matches | undefined {
  const flag = column(run.columns);
  return flag.exists ? search(run, (row) => flag.at(row)) : undefined;
}

/** A finding that any one scored rollout raises, if a metric counts it or a column flags it. */
export function countingFinding(
  sign: RolloutCount | FlagColumn,
  severity: Severity,
  title: (count: number) => string,
  advice: string,
): Pick<FindingKind, "find"> {
  return {
    find(evidence) {
      const found =
        typeof sign === "function"
          ? searchFlagged(evidence, sign)
          : searchAmong(evidence.run, evidence.totals.rowsOf(sign));
      return found?.count ? { severity, title: title(found.count), advice, examples: found.examples } : undefined;
    },
  };
}
