import type { Run } from "../../run/run.js";
import type { Choices } from "../../store/readers.js";
import { type Measure, ratio, shareOf } from "./measure.js";
import type { Metric } from "./metric.js";
import { having, rollouts, sumOfColumn } from "./sums.js";

/** Among the rollouts that say. A log that only ever says yes means no by its silence. */
function shareThatSayYes(columnOf: (columns: Run["columns"]) => Choices<boolean | undefined>): Measure {
  return {
    adds: [having(columnOf, true), having(columnOf, false), rollouts],
    value: ([yes = 0, no = 0, all = 0]) => ratio(yes, no > 0 ? yes + no : all),
    needs: ({ columns }) => columnOf(columns).exists,
  };
}

/** Rollouts that did not end by themselves, and tools that failed. */
export const ENDING_METRICS = {
  truncation_rate: {
    label: "Truncated",
    unit: "share",
    meaning: "rollouts stopped by a token, turn or time limit",
    ...shareThatSayYes((columns) => columns.truncated),
  },
  error_rate: {
    label: "Errored",
    unit: "share",
    meaning: "rollouts in which something crashed or timed out",
    ...shareThatSayYes((columns) => columns.hasError),
  },
  tool_error_rate: {
    label: "Tool results that are errors",
    unit: "share",
    meaning: "tool results that are flagged as errors, or begin with one",
    ...shareOf(
      sumOfColumn(({ toolErrors }) => toolErrors),
      sumOfColumn(({ toolResults }) => toolResults),
    ),
    needs: ({ columns }) => columns.toolResults.exists,
  },
} satisfies Record<string, Metric>;
