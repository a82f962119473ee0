import type { GroupDetail, Report, RolloutDetail } from "../../audit/report.js";
import { TOLERANCE } from "../../rollout/values.js";
import { counted, decimal, integer, percent, plain } from "../../rollout/wording.js";
import { placeUnlessInId } from "../examples.js";
import { orNone } from "../figures.js";
import { badge, card, disclosure } from "./blocks.js";
import { groupStrip } from "./charts/group-strip.js";
import { type Extent, spanOf } from "./charts/plot.js";
import { excerpt } from "./excerpts.js";
import { type Content, html, type Markup, note, shortText } from "./markup.js";

const MOST_TERMS = 8;
const LONGEST_TERM = 60;
const MOST_DECIMALS = 10;

const SUCCESS = html`<span class="success">● success</span>`;
const FAILURE = html`<span class="failure">✕ failure</span>`;

type Show = (value: number) => string;

/** With as many decimals as it takes for no success to read like a failure that is paid otherwise. */
function showFor({ rollouts }: GroupDetail): Show {
  const rewardsOf = (outcome: boolean): number[] =>
    rollouts.flatMap(({ success, reward }) => (success === outcome ? (reward ?? []) : []));
  const confuses = (show: Show): boolean =>
    rewardsOf(true).some((a) => rewardsOf(false).some((b) => Math.abs(a - b) > TOLERANCE && show(a) === show(b)));
  const finer = Array.from(
    { length: MOST_DECIMALS - 3 },
    (_, at): Show =>
      (value) =>
        value.toFixed(4 + at),
  );
  return [decimal, ...finer].find((show) => !confuses(show)) ?? String;
}

/** Of many terms the smallest are summed, so that the sum still holds. */
function arithmetic({ components, logged_parts = {}, reward, unscored }: RolloutDetail, show: Show): Content {
  if (reward === null) return `unscored (${unscored})`;
  const logged = Object.entries(logged_parts);
  const terms = logged.length > 0 ? logged : Object.entries(components);
  const unexplained = reward - logged.reduce((sum, [, value]) => sum + value, 0);
  if (terms !== logged && terms.length === 1 && terms[0]![0] === "reward") return html`reward <b>${show(reward)}</b>`;
  if (terms.length > MOST_TERMS) {
    const rest = terms.sort(([, a], [, b]) => Math.abs(b) - Math.abs(a)).splice(MOST_TERMS - 1);
    terms.push([`${integer(rest.length)} other terms`, rest.reduce((sum, [, value]) => sum + value, 0)]);
  }
  if (terms === logged && Number(show(Math.abs(unexplained))) !== 0)
    terms.push(["not in the logged terms", unexplained]);
  const parts = terms.map(([name, value], at) => {
    const sign = value < 0 ? " − " : at > 0 ? " + " : "";
    return html`${sign}${show(Math.abs(value))} <span class="note">${shortText(name, LONGEST_TERM)}</span>`;
  });
  return html`<b>${show(reward)}</b> = ${parts}`;
}

function checksText({ checks }: RolloutDetail): Content {
  if (!checks) return undefined;
  const { passed, ran, divisor } = checks;
  const credit = divisor === undefined ? "" : `, so P / D = ${passed} / ${plain(divisor)}`;
  return ` · passed ${passed} of ${counted(ran, "check")}${credit}`;
}

function rolloutItem(rollout: RolloutDetail, worstSuccess: number, show: Show, groupPrompt?: string): Markup {
  const { id, success, reward, advantage } = rollout;
  const lead = success === false && reward !== null ? reward - worstSuccess : -Infinity;
  const facts = [`advantage ${orNone(advantage, show)}`, shortText(placeUnlessInId(rollout))];
  return html`<li>
    <p>${success === null ? "? unknown" : success ? SUCCESS : FAILURE} <code>${shortText(id)}</code>
    ${lead >= -TOLERANCE && badge("bad", lead > TOLERANCE ? "outranks a success" : "ties with a success")}</p>
    <p>${arithmetic(rollout, show)}${checksText(rollout)}</p>
    ${note(facts.filter(Boolean).join(" · "))}
    ${rollout.prompt !== groupPrompt && excerpt("prompt", rollout)}${excerpt("reply", rollout)}
  </li>`;
}

function groupDisclosure(group: GroupDetail, rewards: Extent): Markup {
  const { name, run, step, size, margin, pairs, inversions, ties, rollouts } = group;
  const show = showFor(group);
  const facts = [
    run !== undefined && `run ${shortText(run)}`,
    step !== undefined && `step ${step}`,
    counted(size, "rollout"),
    inversions > 0 && `${integer(inversions)} of ${counted(pairs, "pair")} inverted (${percent(inversions / pairs)})`,
    ties > 0 && `${counted(ties, "pair")} tied`,
    `margin ${orNone(margin, show)}`,
  ];
  const summary = html`<span class="group">
    <span><b>${shortText(name)}</b> <span class="note">${facts.filter(Boolean).join(" · ")}</span></span>
    ${groupStrip(group, rewards)}
  </span>`;
  const [first] = rollouts;
  const hasOnePrompt = first && rollouts.every(({ prompt }) => prompt === first.prompt);
  const item = (rollout: RolloutDetail): Markup =>
    rolloutItem(rollout, group.success_rewards[0] ?? Infinity, show, hasOnePrompt ? first.prompt : undefined);
  return disclosure(summary, [
    size > rollouts.length &&
      note(`The picture has the whole group. Listed are the ${rollouts.length} best failures and worst successes.`),
    hasOnePrompt && excerpt("prompt", first),
    html`<ol>${rollouts.map(item)}</ol>`,
  ]);
}

export function groupCard({ worst_groups: groups }: Report): Content {
  if (groups.length === 0) return undefined;
  const rewards = spanOf(groups.flatMap((group) => [...group.success_rewards, ...group.failure_rewards]));
  const meaning = "The margin is the worst success's reward less the best failure's";
  return card("The worst groups", "", [
    note(html`${meaning}: every ${FAILURE} should lie left of every ${SUCCESS}. A larger mark is more rollouts.`),
    groups.map((group) => groupDisclosure(group, rewards)),
  ]);
}
