import type { MeanChange } from "../audit/diff/mean-change.js";
import type { SliceChange } from "../audit/diff/slices.js";
import type { Diff } from "../operations/diff.js";
import { highestBy, sumOf } from "../rollout/collections.js";
import { TOLERANCE } from "../rollout/values.js";
import { counted, decimal, integer, listed, percent } from "../rollout/wording.js";
import { NOT_AVAILABLE } from "./figures.js";
import { type Grid, gridOf, outOf } from "./grids.js";

type Shown = (value: number) => string;

const signed =
  (show: Shown): Shown =>
  (value) =>
    (value > TOLERANCE ? "+" : "") + show(value);
const points = signed((share) => (100 * share).toFixed(1));
const amount = signed(decimal);

function shift(before: number | null, after: number | null, show: Shown): string {
  return before === null || after === null ? NOT_AVAILABLE : `${show(before)} → ${show(after)}`;
}

function rangeOf({ interval }: MeanChange, show: Shown): string {
  return interval ? `95% CI ${show(interval[0])} to ${show(interval[1])}` : "no interval from one task";
}

const successShift = (slice: SliceChange): number => (slice.new ?? Number.NaN) - (slice.old ?? Number.NaN) || 0;
const rewardShift = (slice: SliceChange): number =>
  (slice.new_reward ?? Number.NaN) - (slice.old_reward ?? Number.NaN) || 0;
const flipsIn = ({ gained, lost }: Pick<SliceChange, "gained" | "lost">): number => (gained ?? 0) + (lost ?? 0);

function hasChanged(slice: SliceChange): boolean {
  return flipsIn(slice) > 0 || Math.abs(successShift(slice)) + Math.abs(rewardShift(slice)) > TOLERANCE;
}

function flipWords({ gained, lost }: Pick<SliceChange, "gained" | "lost">): string {
  const parts = [
    lost && `${counted(lost, "success", "successes")} now ${lost === 1 ? "fails" : "fail"}`,
    gained && `${counted(gained, "failure")} now ${gained === 1 ? "succeeds" : "succeed"}`,
  ];
  return parts.filter(Boolean).join(" and ");
}

/** How many rollouts' worth of outcomes moved. */
const movedIn = (slice: SliceChange): number => flipsIn(slice) || slice.rollouts * Math.abs(successShift(slice));

/** The family with most of the change, if it moved at twice the rate of the others. A tiny one can move more, and matter less. */
function familySentence({ families, gained }: Diff): string | undefined {
  if (families.length < 2) return undefined;
  const lead = highestBy(families, movedIn);
  const others = families.filter((family) => family !== lead);
  const rateOfOthers = sumOf(others, movedIn) / sumOf(others, ({ rollouts }) => rollouts);
  // Two policies' success rates differ by chance, by up to two standard errors.
  const byChance = gained === null ? Math.sqrt(2 / lead.rollouts) : 0;
  if (movedIn(lead) / lead.rollouts <= Math.max(2 * rateOfOthers, byChance)) return undefined;
  const rates = `success ${shift(lead.old, lead.new, percent)}`;
  return gained === null
    ? `The family ${lead.family} moved most: ${rates}.`
    : `In the family ${lead.family}, ${flipWords(lead)} (${rates}).`;
}

/** What one log lacks, since no figure shows it. */
function gapSentences(diff: Diff): string[] {
  const { paired_by, families, families_only_old, families_only_new, old_ungraded, new_ungraded } = diff;
  const more = new_ungraded - old_ungraded;
  // Two policies crash a little more or less often by chance.
  const isNotable = Math.abs(more) > (paired_by === "id" ? 0 : 2 * Math.sqrt(old_ungraded + new_ungraded));
  const moreIn = (slice: SliceChange): number => Math.sign(more) * (slice.new_ungraded - slice.old_ungraded);
  const lead = families.length > 1 ? highestBy(families, moreIn) : undefined;
  const where =
    lead && 2 * moreIn(lead) > Math.abs(more) ? `, ${integer(moreIn(lead))} of them in the family ${lead.family}` : "";
  const lacks = (side: string, names: string[]): string[] =>
    names.length === 0
      ? []
      : [`The ${side} log lacks the ${names.length === 1 ? "family" : "families"} ${listed(names, 3)}.`];
  return [
    ...(isNotable
      ? [
          `The ${more > 0 ? "new" : "old"} log leaves ${counted(Math.abs(more), "more rollout")} with no outcome or no reward${where}.`,
        ]
      : []),
    ...lacks("new", families_only_old),
    ...lacks("old", families_only_new),
  ];
}

function changeSentence(subject: string, change: MeanChange, show: Shown, unit = ""): string {
  const { value, interval } = change;
  const isSure = interval !== null && interval[0] * interval[1] > 0;
  const verb = !isSure ? "shows no clear change:" : value! > 0 ? "rose:" : "fell:";
  return `${subject} ${verb} ${show(value!)}${unit} (${rangeOf(change, show)}).`;
}

function changeSentences(diff: Diff): string {
  const { paired_by, paired, success_change, reward_change, tasks } = diff;
  const family = familySentence(diff);
  const ofReward =
    reward_change.value === null
      ? "No reward can be compared."
      : reward_change.value === 0 && !tasks.some(hasChanged)
        ? "No mean reward changed."
        : changeSentence("Reward", reward_change, amount);
  if (success_change.value === null) return `${ofReward} No outcome is known in both logs.`;
  if (paired_by === "task")
    return [changeSentence("Success", success_change, points, " points"), family].filter(Boolean).join(" ");
  const rollouts = `${counted(paired - Math.max(diff.old_ungraded, diff.new_ungraded), "rollout")} graded twice`;
  if (flipsIn(diff) === 0) return `No outcome changed in the ${rollouts}. ${ofReward}`;
  if (family && diff.families.some((own) => flipsIn(own) === flipsIn(diff)))
    return `${family} No other outcome changed.`;
  return [family, `Of ${family ? "all " : ""}${rollouts}, ${flipWords(diff)}.`].filter(Boolean).join(" ");
}

/** What changed, the most telling first. */
export function diffHeadline(diff: Diff): string {
  return [...gapSentences(diff), changeSentences(diff)].join(" ");
}

/** What was read, and how it was paired. */
export function diffFacts({ spec, logs, paired_by, paired, only_old, only_new, remarks }: Diff): string[] {
  const sides = Object.entries(logs).map(
    ([side, { input, rollouts, unscored }]) =>
      `${side}: ${input}, ${counted(rollouts, "rollout")}${unscored > 0 ? `, ${integer(unscored)} unscored` : ""}`,
  );
  const unpaired = only_old + only_new > 0 ? `, ${integer(only_old)} only old, ${integer(only_new)} only new` : "";
  const pairing = `${counted(paired, paired_by === "id" ? "rollout" : "task")} paired by ${paired_by}${unpaired}`;
  return [`spec ${spec.name}`, ...sides, pairing, ...remarks];
}

export function behavioursTitle({ paired_by }: Diff): string {
  return paired_by === "id" ? "What the flipped rollouts have in common" : "What the new policy does more, or less";
}

export function diffFigures({ success_change, reward_change, advantage_flips }: Diff): Grid {
  const change = (label: string, figure: MeanChange, show: Shown): string[][] =>
    figure.value === null ? [] : [[label, show(figure.value), rangeOf(figure, show)]];
  const rows = [
    ...change("Success, in points", success_change, points),
    ...change("Reward", reward_change, amount),
    ...(advantage_flips === null ? [] : [["Advantages flipped", integer(advantage_flips), "pushed the other way now"]]),
  ];
  return { head: ["", "change", ""], rows, endsInWords: true };
}

/** The families and the tasks that changed, at most so many of each. */
export function diffGrids({ families, tasks }: Diff, most: number, remedy: string): { title: string; grid: Grid }[] {
  const gridFor = <Slice extends SliceChange>(head: string, slices: Slice[], name: (slice: Slice) => string): Grid => {
    const changed = slices.filter(hasChanged);
    const count = (value: number | null): string => (value === null ? NOT_AVAILABLE : integer(value));
    const grid = gridOf(changed.slice(0, most), [
      { head, cell: name },
      { head: "rollouts", cell: ({ rollouts }) => integer(rollouts) },
      { head: "success", cell: (slice) => shift(slice.old, slice.new, percent), bar: successShift },
      { head: "lost", cell: ({ lost }) => count(lost) },
      { head: "gained", cell: ({ gained }) => count(gained) },
      { head: "reward", cell: (slice) => shift(slice.old_reward, slice.new_reward, decimal) },
    ]);
    return outOf(grid, changed.length, "most changed", remedy);
  };
  return [
    { title: "Families that changed", grid: gridFor("family", families, ({ family }) => family) },
    { title: "Tasks that changed", grid: gridFor("task", tasks, ({ task }) => task) },
  ].filter(({ grid }) => grid.rows.length > 0);
}
