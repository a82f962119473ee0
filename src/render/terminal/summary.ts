import type { ChalkInstance } from "chalk";
import type { Report } from "../../audit/report.js";
import { decimal } from "../../rollout/wording.js";
import { figuresOf } from "../figures.js";
import { censusOf, readingOf, rewardOf } from "../header.js";
import { inert } from "../inert.js";
import { answersOf, QUESTIONS } from "../questions.js";
import { dotted, WIDTH, wrapped } from "./layout.js";

const QUESTION_WIDTH = Math.max(...Object.values(QUESTIONS).map(({ length }) => length)) + 1;
const SIGNS = { error: "!", warning: "?", open: " ", plain: " ", good: " " };

export function headerLines(report: Report, paint: ChalkInstance, more: string[] = []): string[] {
  const parts = [...rewardOf(report), ...readingOf(report), ...censusOf(report), ...more];
  return dotted(inert(parts)).map((line) => paint.dim(line));
}

/** The first part, and as many more as `room` has characters for. */
function fitting(parts: string[], room: number): string {
  let count = 1;
  while (count < parts.length && parts.slice(0, count + 1).join(", ").length <= room) count++;
  return parts.slice(0, count).join(", ");
}

/** A line for each question, unless the answers are to be `whole`. Each behaviour starts a line. */
export function answerLines(report: Report, paint: ChalkInstance, whole: boolean): string[] {
  const colours = { error: paint.red, warning: paint.yellow, open: paint.dim, plain: undefined, good: undefined };
  return inert(answersOf(report)).flatMap(({ topic, question, standing, parts }) => {
    const start = `${SIGNS[standing]} ${question.padEnd(QUESTION_WIDTH)}`;
    const lines =
      topic === "behaviour"
        ? parts.flatMap((part, at) =>
            wrapped(part, at === 0 ? start : " ".repeat(start.length), " ".repeat(start.length + 2)),
          )
        : wrapped(whole ? parts.join(", ") : fitting(parts, WIDTH - start.length), start);
    return lines.map((line) => colours[standing]?.(line) ?? line);
  });
}

export function figureLines(report: Report, paint: ChalkInstance): string[] {
  const figures = figuresOf(report);
  const width = Math.max(...figures.map(({ label, value }) => label.length + value.length)) + 2;
  return figures.flatMap(({ label, value, note, isBad }) => {
    const figure = `${isBad ? "!" : " "} ${label}${value.padStart(width - label.length)}`;
    const [first = "", ...others] = wrapped(note, `${figure}  `).map((line) => line.trimEnd());
    return [(isBad ? paint.red(figure) : figure) + paint.dim(first.slice(figure.length)), ...others];
  });
}

/** Which terms do the ranking, and where rollouts stall, in a line each. */
export function digestLines({ components, nodes = [] }: Report): string[] {
  const ranking = components
    .filter(({ variance_share }) => variance_share && components.length > 1)
    .sort((a, b) => b.variance_share! - a.variance_share!)
    .map(({ name, variance_share }) => `${name} ${Math.round(variance_share! * 100)}%`);
  const watched = components
    .filter(({ weight, mean }) => weight === 0 && mean !== null)
    .map(({ name, mean }) => `${name} ${decimal(mean!)}`);
  const stalls = nodes
    .filter(({ stalled }) => stalled > 0)
    .sort((a, b) => b.stalled - a.stalled)
    .slice(0, 2)
    .map(({ name, stalled }) => `${name} (${stalled})`);
  const withheld = nodes.reduce((sum, node) => sum + node.withheld, 0);
  if (withheld > 0) stalls.push(`Φ withheld ${decimal(withheld)}`);
  return Object.entries({ "Ranked by": ranking, Metrics: watched, "Stalls at": stalls }).flatMap(([label, parts]) => {
    const start = `  ${label.padEnd(12)}`;
    return parts.length > 0 ? wrapped(fitting(inert(parts), WIDTH - start.length), start) : [];
  });
}
