import type { GroupDetail, Report, RolloutDetail } from "../../audit/report.js";
import { TOLERANCE } from "../../rollout/values.js";
import { counted, decimal, integer, plain } from "../../rollout/wording.js";
import { orNone } from "../figures.js";
import { badge, disclosure, section } from "./blocks.js";
import { groupStrip } from "./charts/group-strip.js";
import { type Span, spanOf } from "./charts/plot.js";
import { type Content, html, type Markup, note, placeUnlessInId, shortPath, shortText } from "./markup.js";

const MOST_TERMS = 10;
const LONGEST_TERM = 40;

const SUCCESS = html`<span class="success">● success</span>`;
const FAILURE = html`<span class="failure">✕ failure</span>`;

/** Of many terms the smallest are summed, so that the sum still holds. */
function arithmetic({ components, reward, unscored }: RolloutDetail): Content {
  if (reward === null) return `unscored (${unscored})`;
  const terms = Object.entries(components);
  if (terms.length > MOST_TERMS) {
    const rest = terms.sort(([, a], [, b]) => Math.abs(b) - Math.abs(a)).splice(MOST_TERMS - 1);
    terms.push([`${integer(rest.length)} other terms`, rest.reduce((sum, [, value]) => sum + value, 0)]);
  }
  const parts = terms.map(([name, value], at) => {
    const sign = value < 0 ? " − " : at > 0 ? " + " : "";
    return html`${sign}${decimal(Math.abs(value))} <span class="note">${shortText(name, LONGEST_TERM)}</span>`;
  });
  return html`<b>${decimal(reward)}</b> = ${parts}`;
}

function rolloutItem(rollout: RolloutDetail, worstSuccess: number): Markup {
  const { id, success, reward, advantage, checks } = rollout;
  const lead = success === false && reward !== null ? reward - worstSuccess : -Infinity;
  const facts = [
    checks && `${checks.passed} of ${counted(checks.ran, "check")}`,
    checks?.divisor && `D = ${plain(checks.divisor)}`,
    `advantage ${orNone(advantage, decimal)}`,
    placeUnlessInId(rollout),
  ];
  return html`<li>
    <p>${success === null ? "? unknown" : success ? SUCCESS : FAILURE} <code>${shortPath(id)}</code>
    ${lead >= -TOLERANCE && badge("bad", lead > TOLERANCE ? "outranks a success" : "ties with a success")}</p>
    <p>${arithmetic(rollout)}</p>
    ${note(facts.filter(Boolean).join(" · "))}
  </li>`;
}

function groupDisclosure(group: GroupDetail, rewards: Span): Markup {
  const { name, step, size, margin, rollouts } = group;
  const worstSuccess = Math.min(...rollouts.map(({ success, reward }) => (success ? (reward ?? Infinity) : Infinity)));
  const facts = [step !== undefined && `step ${step}`, counted(size, "rollout"), `margin ${orNone(margin, decimal)}`];
  const summary = html`<span class="group">
    <span><b>${shortText(name)}</b> <span class="note">${facts.filter(Boolean).join(" · ")}</span></span>
    ${groupStrip(group, rewards)}
  </span>`;
  return disclosure(summary, [
    html`<ol>${rollouts.map((rollout) => rolloutItem(rollout, worstSuccess))}</ol>`,
    size > rollouts.length && note(`These are the ${rollouts.length} of ${integer(size)} nearest to the margin.`),
  ]);
}

export function groupSection({ worst_groups: groups }: Report): Content {
  if (groups.length === 0) return undefined;
  const rewards = spanOf(groups.flatMap(({ rollouts }) => rollouts.flatMap(({ reward }) => reward ?? [])));
  const meaning = "The margin is the worst success's reward less the best failure's";
  return section("The worst groups", [
    note(html`${meaning}: every ${FAILURE} should lie left of every ${SUCCESS}.`),
    groups.map((group) => groupDisclosure(group, rewards)),
  ]);
}
