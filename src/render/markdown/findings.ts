import type { Example, Finding } from "../../audit/findings/finding.js";
import { type Excerpts, excerptOf, spansOf } from "../../rollout/excerpt.js";
import { beforeAndAfter, exampleLabel, placeUnlessInId } from "../examples.js";
import { command, folded, prose, quoted, ROOM, text } from "./blocks.js";

const MOST_FINDINGS = 60;
/** Only the first examples of the first findings have room for their full text, and for this much of it. */
const FULL_TEXT = { findings: 6, examples: 2, length: 6000 };

function exampleLine(example: Example): string {
  const where = [exampleLabel(example), placeUnlessInId(example)].filter(Boolean).join(", ");
  return `- ${text(`${example.id}${where && ` (${where})`}: ${example.detail}`)}`;
}

function excerptBlocks(example: Excerpts, hasRoom: boolean): string[] {
  return (["prompt", "reply"] as const).flatMap((name) => {
    const short = example[name];
    const marks = (name === "reply" && example.marks) || [];
    if (short === undefined) return [];
    const full = hasRoom && example.full_text?.[name];
    const longer = full && excerptOf(full, FULL_TEXT.length, spansOf(full, marks));
    const more = longer ? folded(`more of the ${name}`, [quoted(longer, marks)]) : [];
    return [`${name}:`, quoted(short || "(blank)", marks), ...more];
  });
}

function exampleBlocks({ examples }: Finding, rank: number): string[] {
  const { pair, others } = beforeAndAfter(examples);
  const all = [...pair, ...others];
  if (all.every(({ prompt, reply }) => (prompt ?? reply) === undefined))
    return all.length > 0 ? [all.map(exampleLine).join("\n")] : [];
  return all.flatMap((example, at) => [
    exampleLine(example),
    ...excerptBlocks(example, rank < FULL_TEXT.findings && at < FULL_TEXT.examples),
  ]);
}

export function findingBlocks(findings: readonly Finding[]): string[] {
  const blocks = findings.slice(0, MOST_FINDINGS).flatMap((finding, rank) => {
    const { severity, code, title, advice, next } = finding;
    const lead = `**${severity}** \`${code}\`: ${prose(`${title} ${advice}`)}`;
    return [lead, ...exampleBlocks(finding, rank), ...command(next)];
  });
  const codes = new Set(findings.slice(MOST_FINDINGS).map(({ code }) => code));
  return codes.size > 0 ? [...blocks, text(`Also: ${[...codes].join(", ")}. For all: ${ROOM.remedy}`)] : blocks;
}
