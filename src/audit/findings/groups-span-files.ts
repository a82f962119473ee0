import { counted, integer } from "../../rollout/wording.js";
import { spanning } from "../metrics/signs.js";
import type { FindingKind } from "./evidence.js";

export const groupsSpanFiles: FindingKind = {
  needs: [],
  doubt: "Groups draw on several files, which may be different checkpoints (see --runs).",
  measures: [spanning],
  find({ totals, figures: { metrics }, commands }) {
    const count = totals.of(spanning) ?? 0;
    if (count <= metrics.groups! / 2) return undefined;
    return {
      severity: "warning",
      title: `${integer(count)} of ${counted(metrics.groups!, "group")} draw on several files, and nothing names the run.`,
      advice:
        "That is right for shards of one run: say so with --runs one. For checkpoints or models it compares rollouts that training never would: use --runs file or --runs folder.",
      next: commands.withSpec("score", "--runs", "file"),
    };
  },
};
