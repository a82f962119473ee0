import type { CheckRanking } from "../../audit/investigate/check-ranking.js";
import { METRICS } from "../../audit/metrics/index.js";
import { counted, integer, plain } from "../../rollout/wording.js";
import { metricText } from "../figures.js";
import { inert, inertJson } from "../inert.js";
import { gridLines, paintFor, screen, type TerminalOptions, wrapped } from "./layout.js";

const CHECKS_SHOWN = 12;

function effectOf({ effect }: CheckRanking): string {
  if (!effect) return "";
  const changes = (["failure_reward_mass", "failure_advantage_share"] as const).map(
    (name) =>
      `${METRICS[name].label.toLowerCase()} ${metricText(name, effect.before[name])} → ${metricText(name, effect.after[name])}`,
  );
  const fallback = effect.fallback_divisor;
  const doubt = fallback
    ? ` These figures use the fallback divisor ${plain(fallback.divisor)} for ${counted(fallback.rollouts, "rollout")}: run \`calibrate\`, and pass its lookup with --divisors.`
    : "";
  return `As hygiene, under ${inert(effect.spec)}: ${changes.join(", ")}.${doubt}`;
}

export function checksTable(ranking: CheckRanking, options: TerminalOptions): string {
  const paint = paintFor(options);
  const paying = ranking.checks.filter(({ passed_on_failures }) => passed_on_failures > 0);
  if (paying.length === 0) return screen([paint.bold("No check pays a failure.")]);
  const proposedFirst = paying.toSorted((a, b) => Number(Boolean(a.withheld)) - Number(Boolean(b.withheld)));
  const shown = inert(proposedFirst.slice(0, options.verbose ? undefined : CHECKS_SHOWN));
  const rows = shown.map((check) => [
    check.is_candidate ? "*" : "",
    check.name,
    check.task ?? "",
    `${check.passed_on_failures}/${check.seen_on_failures}`,
    `${check.passed_on_successes}/${check.seen_on_successes}`,
  ]);
  const { hygiene } = ranking;
  const more = paying.length - shown.length;
  const withheld = ranking.checks.filter((check) => check.withheld).length;
  const whyWithheld = `Every failure passes ${counted(withheld, "check")} of tasks that are broken or never solved. Nothing shows that those are free, so they are not proposed: see \`reward-audit tasks\`.`;
  const caution =
    "A candidate may as well be a real, easy test, and a check that a whole group passes moves no advantage. Put those that prove no progress in your spec:";
  // Whole, and as JSON, which is YAML too: this part is meant to be pasted.
  const entries = hygiene.map(({ task, name }) =>
    inertJson(`  - {${task === undefined ? "" : `task: ${JSON.stringify(task)}, `}name: ${JSON.stringify(name)}}`),
  );
  return screen(
    wrapped(
      `${counted(paying.length, "check pays", "checks pay")} failures. ${counted(hygiene.length, "is a hygiene candidate", "are hygiene candidates")} (*), which every failure passes.`,
    ).map((line) => paint.bold(line)),
    [
      ...gridLines({ head: ["", "check, passed by", "task", "failures", "successes"], rows }, paint, 3),
      ...(more > 0 ? [`  and ${integer(more)} more: --verbose`] : []),
    ],
    withheld > 0 ? wrapped(whyWithheld) : [],
    hygiene.length > 0 ? [...wrapped(effectOf(ranking)), ...wrapped(caution)] : [],
    hygiene.length > 0 ? ["hygiene:", ...entries] : [],
  );
}
