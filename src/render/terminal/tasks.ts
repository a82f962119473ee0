import type { ChalkInstance } from "chalk";
import { groupedByCause } from "../../audit/tasks/broken.js";
import { givesNoSignal, type TaskReport, type TaskRow, type TaskStatus } from "../../audit/tasks/task-report.js";
import { clipped, counted, decimal, integer } from "../../rollout/wording.js";
import { orNone } from "../figures.js";
import { inertText } from "../inert.js";
import { causeOf, noteOn, taskFacts } from "../task-notes.js";
import {
  gridLines,
  nextCommand,
  paintFor,
  SCREEN_LINES,
  screen,
  shortened,
  type TerminalOptions,
  WIDTH,
  wrapped,
} from "./layout.js";

const MOST_LINES_OF_SECTION = 12;
const LONGEST_NAME = 44;

export interface TasksTableOptions extends TerminalOptions {
  /** The command that opens the worst task. */
  readonly next?: string | undefined;
}

/** Tasks that need the same thing done, under one heading. */
interface Section {
  readonly heading: string;
  readonly isFault: boolean;
  /** The body, in at most so many lines. */
  lines(room: number): string[];
}

function nameOf({ task, prompt }: TaskRow): string {
  return prompt ? clipped(inertText(`${task} ${prompt}`), LONGEST_NAME) : shortened(inertText(task), LONGEST_NAME);
}

/** As many names as fit, and the number of the rest. */
function packed(rows: readonly TaskRow[], room: number, label = nameOf): string[] {
  const indent = "    ";
  const lines: string[] = [];
  for (const [index, row] of rows.entries()) {
    const name = label(row);
    const reserved = lines.length === room && index < rows.length - 1 ? ` and ${integer(rows.length)} more`.length : 0;
    const joined = `${lines.at(-1)}, ${name}`;
    if (index > 0 && joined.length + reserved < WIDTH) lines[lines.length - 1] = joined;
    else if (lines.length < room) lines.push(indent + name);
    else return lines.with(-1, `${lines.at(-1)} and ${integer(rows.length - index)} more`);
  }
  return lines;
}

/** A line for each task, with a note; those for which there is no room share the last line. */
function annotated(rows: readonly TaskRow[], room: number, noteOf: (row: TaskRow) => string): string[] {
  const shown = rows.slice(0, rows.length > room ? room - 1 : room);
  const width = Math.min(LONGEST_NAME, Math.max(0, ...shown.map((row) => nameOf(row).length)));
  const lines = shown.map((row) => clipped(`    ${nameOf(row).padEnd(width)}  ${noteOf(row)}`, WIDTH));
  return [...lines, ...packed(rows.slice(shown.length), 1)];
}

function brokenLines(rows: readonly TaskRow[], room: number): string[] {
  const causes = groupedByCause(rows, ({ cause, verifier_output }) => ({ name: cause!, output: verifier_output }));
  const label = (row: TaskRow): string => `${nameOf(row)} ${row.ungraded}/${row.rollouts}`;
  const shown = causes.slice(0, 2 * causes.length > room ? Math.max(1, Math.floor((room - 1) / 2)) : undefined);
  const others = causes.slice(shown.length);
  let spare = room - 2 * shown.length - Math.min(1, others.length);
  const lines = shown.flatMap((alike) => {
    const names = packed(alike, 1 + Math.max(0, spare), label);
    spare -= names.length - 1;
    return [clipped(`  ${integer(alike.length)} × ${inertText(causeOf(alike[0]!))}`, WIDTH), ...names];
  });
  if (others.length === 0) return lines;
  return [...lines, `  and ${counted(others.flat().length, "task")} with ${counted(others.length, "other cause")}`];
}

function sectionsOf({ tasks, input }: TaskReport): Section[] {
  const having = (status: TaskStatus): TaskRow[] => tasks.filter((row) => row.status === status);
  const section = (rows: TaskRow[], heading: string, isFault: boolean, lines: typeof packed): Section[] =>
    rows.length > 0
      ? [{ heading: `${integer(rows.length)} ${heading}`, isFault, lines: (room) => lines(rows, room) }]
      : [];
  const withNotes = (rows: readonly TaskRow[], room: number): string[] =>
    annotated(rows, room, (row) => inertText(noteOn(row)));
  const withRewards = (rows: readonly TaskRow[], room: number): string[] =>
    annotated(rows, room, ({ mean_reward }) => `mean reward ${orNone(mean_reward, decimal)}`);
  const bySignal = (status: TaskStatus, flat: string, varied: string): Section[] => {
    const [rows, title] = [having(status).filter(({ cause }) => !cause), status.replace("_", " ")];
    const withSignal = rows.filter(({ groups_with_signal }) => groups_with_signal > 0);
    const withoutGroups = rows.filter(({ groups }) => groups === 0);
    return [
      ...section(rows.filter(givesNoSignal), `${title}, no signal: ${flat}`, false, packed),
      ...section(withSignal, `${title}, with a signal: ${varied}`, false, packed),
      ...section(withoutGroups, `${title}, in no group`, false, packed),
    ];
  };
  const unjudged = input.has_outcomes ? [] : having("ok");
  const varied = unjudged.filter((row) => !givesNoSignal(row));
  varied.sort((a, b) => (a.mean_reward ?? 0) - (b.mean_reward ?? 0));
  return [
    ...section(having("broken"), "broken: repair these first. Ungraded rollouts, by cause:", true, brokenLines),
    ...section(having("flaky"), "flaky: the same generated text both succeeds and fails", true, withNotes),
    ...section(having("misranked"), "misranked: a failure is paid as much as a success, or more", true, withNotes),
    ...section(
      having("never_solved").filter(({ cause }) => cause),
      "never solved, and mostly ended by an error",
      true,
      withNotes,
    ),
    ...bySignal("never_solved", "check that they can be, or drop them", "it ranks only failures"),
    ...bySignal("always_solved", "nothing left to learn", "it ranks only successes"),
    ...section(unjudged.filter(givesNoSignal), "without a signal: no group's rewards differ", false, withRewards),
    ...section(varied, "by mean reward, the lowest first", false, withRewards),
  ];
}

/** Each section gets a line, and what is left goes to the gravest. */
function fitted(sections: Section[], room: number, paint: ChalkInstance): string[] {
  let spare = room - 2 * sections.length;
  return sections.flatMap(({ heading, isFault, lines }, index) => {
    const share = index === sections.length - 1 ? spare : Math.ceil(spare / 2);
    const body = lines(Math.min(MOST_LINES_OF_SECTION, 1 + Math.max(0, share)));
    spare -= body.length - 1;
    return [isFault ? paint.red(`! ${heading}`) : paint.yellow(`? ${heading}`), ...body];
  });
}

function everyTask({ tasks, input }: TaskReport, paint: ChalkInstance): string[] {
  const rows = tasks.map((row) => [
    inertText(row.task),
    row.status,
    `${row.successes}/${row.successes + row.failures}`,
    orNone(row.mean_reward, decimal),
    `${row.groups_with_signal}/${row.groups}`,
  ]);
  const [head, ...lines] = gridLines(
    { head: [input.named_by, "status", "solved", "reward", "signal"], rows },
    paint,
    2,
  );
  const notesOf = (row: TaskRow): string[] => [
    ...(row.prompt ? [`prompt: ${inertText(row.prompt)}`] : []),
    ...(row.status === "broken" || row.status === "misranked" ? [inertText(noteOn(row))] : []),
    ...(row.flaky_checks.length > 0 ? [`flaky: ${inertText(row.flaky_checks.join(", "))}`] : []),
    ...(row.checks_never_passed.length > 0 ? [`never passed: ${inertText(row.checks_never_passed.join(", "))}`] : []),
  ];
  return [
    head!,
    ...tasks.flatMap((row, index) => [
      lines[index]!,
      ...notesOf(row).flatMap((note) => wrapped(note, "      ").map((line) => paint.dim(line))),
    ]),
  ];
}

export function tasksTable(report: TaskReport, options: TasksTableOptions): string {
  const paint = paintFor(options);
  const top = [
    ...wrapped(report.conclusion).map((line) => paint.bold(line)),
    ...wrapped(inertText(taskFacts(report).join(" · "))).map((line) => paint.dim(line)),
  ];
  if (options.verbose) return screen(top, everyTask(report, paint));
  const end = [
    ...nextCommand(options.next && inertText(options.next)),
    paint.dim("  Every task and its checks: --verbose, or --out FILE.csv"),
  ];
  const sections = sectionsOf(report);
  // Three lines are kept back: two are blank, and one is for the shell's prompt.
  return screen(top, fitted(sections, SCREEN_LINES - top.length - end.length - 3, paint), end);
}
