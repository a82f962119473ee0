// scripts/check-package.sh compiles and runs this outside the checkout, against the installed package.
import { AuditError, type Component, checkSpec, gate, type Report, score, type Verdict } from "reward-audit";

const options = { inputs: ["example/run.jsonl"], divisors: "example/divisors.yaml" };

const report: Report = await score({ ...options, spec: "fdr" });
if (!report.metrics.inversions) throw new Error("FDR should invert a pair of the example");

const verdict: Verdict = (await gate({ ...options, spec: "fdr" })).gate.verdict;
if (verdict !== "fail") throw new Error("FDR should fail the gate");

const { success_dominates } = await checkSpec({ spec: { components: [{ type: "success" }] } });
if (!success_dominates) throw new Error("success alone should dominate");

// @ts-expect-error: were the types `any`, this would compile.
const refusal: unknown = await score({ ...options, spec: "fdr", advantage: "best" }).catch((error: unknown) => error);
if (!(refusal instanceof AuditError)) throw new Error("a bad option should throw an AuditError");

({
  name: "answered",
  cadence: "terminal",
  clip: [0, 1],
  defaultWeight: 1,
  reads: ["response"],
  compute: ({ record }) => record.response !== "",
}) satisfies Component;
