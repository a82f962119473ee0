import { appendFileSync, existsSync, mkdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { query, quoted } from "../rival/query.js";
import { attempts, DIVISORS, GROUP_SIZE, taskAt } from "./attempts.js";
import { writeHarborJob } from "./harbor.js";
import { seededRandom, times } from "./random.js";
import * as records from "./records.js";
import { writeTrlSteps, writeVerlSteps } from "./steps.js";

const DATA_FOLDER = process.env.BENCH_DATA ?? fileURLToPath(new URL("../data", import.meta.url));
const SEED = 1;
const WRITE_CHARACTERS = 1 << 20;

function* lines(record, count, random) {
  for (const attempt of attempts(count, random)) yield JSON.stringify(record(attempt, random));
}

function writeLines(path, texts) {
  let pending = "";
  for (const text of texts) {
    pending += `${text}\n`;
    if (pending.length < WRITE_CHARACTERS) continue;
    appendFileSync(path, pending);
    pending = "";
  }
  appendFileSync(path, pending);
}

const jsonl = (record) => (path, count, random) => writeLines(path, lines(record, count, random));

const escaped = (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;

function* inAscii(texts) {
  for (const text of texts) yield text.replace(/[\u0080-\uffff]/g, escaped);
}

/** As Python's `json.dumps` writes text unless told otherwise. */
const asciiJsonl = (record) => (path, count, random) => writeLines(path, inAscii(lines(record, count, random)));

const shuffledJsonl = (record) => (path, count, random) =>
  writeLines(path, random.shuffle([...lines(record, count, random)]));

const jsonArray = (record) => (path, count, random) =>
  writeFileSync(path, `[${[...lines(record, count, random)].join(",")}]`);

const underKey = (key, record) => (path, count, random) =>
  writeFileSync(path, `{"${key}":[${[...lines(record, count, random)].join(",")}]}`);

const copyOf = (source, reader, options) => async (path, count) =>
  query(`COPY (FROM ${reader}(${quoted(await dataset(source, count))})) TO ${quoted(path)} (${options})`);

/** One unquoted CSV column of whole lines leaves every byte of the source as it was. */
const compressed = (source, codec) =>
  copyOf(source, "read_ndjson_objects", `FORMAT csv, HEADER false, QUOTE '', ESCAPE '', COMPRESSION ${codec}`);

function writeFamilies(path, count) {
  const rows = times(count / GROUP_SIZE, taskAt).map(({ task, family }) => `${task},${family}`);
  writeLines(path, ["task,family", ...rows]);
}

/** File name → (path, rollouts, random) → writes it. */
const WRITERS = {
  "transcripts.jsonl": jsonl(records.withTranscript()),
  "dump.jsonl": asciiJsonl(records.dumpRow()),
  "reports.jsonl": jsonl(records.withReport),
  "reports.jsonl.gz": compressed("reports.jsonl", "gzip"),
  "reports.jsonl.zst": compressed("reports.jsonl", "zstd"),
  "reports.json": jsonArray(records.withReport),
  "pytest.jsonl": jsonl(records.withPytestReport),
  "flat.jsonl": jsonl(records.flat),
  "flat.csv": copyOf("flat.jsonl", "read_ndjson", "FORMAT csv"),
  "flat.parquet": copyOf("flat.jsonl", "read_ndjson", "FORMAT parquet"),
  "shuffled.jsonl": shuffledJsonl(records.flatWithSteps),
  "one-group.jsonl": jsonl(records.inOneGroup),
  "components.jsonl": jsonl(records.withComponents),
  "turns.jsonl": jsonl(records.withLongTurns),
  "long-answers.jsonl": jsonl(records.withLongAnswer),
  "short-answers.jsonl": jsonl(records.withShortAnswer),
  "verifiers.jsonl": jsonl(records.verifiersRow),
  "verl.jsonl": shuffledJsonl(records.verlRow),
  "many-terms.jsonl": jsonl(records.withManyTerms),
  "growing-terms.jsonl": jsonl(records.withOwnTerm),
  "regraded.jsonl": jsonl(records.regraded),
  "many-steps.jsonl": jsonl(records.withOwnStep),
  "many-tasks.jsonl": jsonl(records.withOwnTask),
  "labels.jsonl": jsonl(records.label),
  "tau2.json": underKey("simulations", records.tau2Simulation),
  "verl-steps": writeVerlSteps,
  "trl-steps": writeTrlSteps,
  harbor: writeHarborJob,
  "families.csv": writeFamilies,
  "divisors.json": (path) => writeFileSync(path, JSON.stringify(DIVISORS)),
};

export const inWholeGroups = (rollouts) => Math.max(1, Math.round(rollouts / GROUP_SIZE)) * GROUP_SIZE;

/** The path of a generated dataset, which is written only if it is absent. */
export async function dataset(name, rollouts) {
  const folder = join(DATA_FOLDER, String(rollouts));
  const path = join(folder, name);
  if (existsSync(path)) return path;
  console.error(`Generating ${name} for ${rollouts} rollouts`);
  // Renamed once whole, so that an interrupted run never leaves a short file to be timed later.
  const partial = `${path}.partial`;
  mkdirSync(folder, { recursive: true });
  rmSync(partial, { recursive: true, force: true });
  await WRITERS[name](partial, rollouts, seededRandom(SEED));
  renameSync(partial, path);
  return path;
}
