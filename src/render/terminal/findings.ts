import type { ChalkInstance } from "chalk";
import type { Example, Finding } from "../../audit/findings/finding.js";
import { placeName } from "../../rollout/errors.js";
import { counted } from "../../rollout/wording.js";
import { beforeAndAfter, exampleLabel, placeUnlessInId } from "../examples.js";
import { inert } from "../inert.js";
import { excerptLines } from "./excerpts.js";
import { nextCommand, WIDTH, wrapped } from "./layout.js";

const SIGNS = { error: "!", warning: "?", info: "·" };

export function titleLines({ severity, title }: Finding, paint: ChalkInstance): string[] {
  const colour = { error: paint.red, warning: paint.yellow, info: (line: string) => line }[severity];
  return wrapped(title, `${SIGNS[severity]} `).map((line) => colour(line));
}

/** Goes by the last part of its place, or of its id if that is a folder, as a Harbor trial's is. */
export function briefExample(example: Example): string[] {
  const place = placeName(example);
  const name = (place.startsWith(example.id) ? example.id : place).split("/").at(-1)!;
  const line = `  For example ${name}: ${example.detail}`;
  return line.length <= WIDTH ? [line] : wrapped(line, "  ", "    ");
}

function exampleLines(example: Example, paint: ChalkInstance): string[] {
  const place = placeUnlessInId(example);
  const about = [example.period && exampleLabel(example), example.detail].filter(Boolean).join(", ");
  return [
    ...wrapped(inert(`${example.id}${place && ` (${place})`}: ${about}`), "    ", "      "),
    ...excerptLines(example, paint),
  ];
}

/** Takes the finding as it is, since excerpts keep their line breaks. */
export function findingLines(finding: Finding, paint: ChalkInstance): string[] {
  const { pair, others } = beforeAndAfter(finding.examples);
  return [
    ...titleLines({ ...finding, title: inert(`${finding.title} [${finding.code}]`) }, paint),
    ...wrapped(inert(finding.advice), "  "),
    ...[...pair, ...others].flatMap((example) => exampleLines(example, paint)),
    ...nextCommand(inert(finding.next)),
  ];
}

/** Names the findings that had no room, and says where to read them. */
export function pointerLines(findings: readonly Finding[], paint: ChalkInstance, hint: string): string[] {
  const codes = new Set(findings.filter(({ severity }) => severity !== "info").map(({ code }) => code));
  const notes = findings.filter(({ severity }) => severity === "info").length;
  const rest = [...codes, ...(notes > 0 ? [counted(notes, "note")] : [])];
  const pointer = rest.length > 0 ? `Also: ${rest.join(", ")} (see ${hint})` : `For more: ${hint}`;
  return wrapped(pointer, "  ").map((line) => paint.dim(line));
}
