import type { Evidence, FoundExample } from "./evidence.js";

/**
 * Advice for misranked failures, if the log's own verifier passed some of those shown. The reward then pays what it
 * was told to, and no weight can tell them from real successes.
 */
export function fooledVerifierAdvice({ run }: Evidence, examples: readonly FoundExample[]): string | undefined {
  if (!run.isLabelled || !examples.some(({ row }) => run.loggedOutcome(row) === true)) return undefined;
  return "The log's own verifier passed failures that the labels reject, so no weight cures this. Read them, or let `behaviours` with the same --labels find what they share, and add the check that catches it.";
}
