import { existsSync } from "node:fs";
import { groupedBy } from "../../rollout/collections.js";
import { selectPaths, valueAt } from "../../rollout/paths.js";
import { digest } from "../../rollout/values.js";
import { formatNamed } from "../formats/index.js";
import { contentOf, forEachRecord, startsWith, unlessFaulty } from "../sources/content.js";
import { partitionsNamed } from "../sources/partitions.js";
import { childSource, innerName, isRereadable, type Source } from "../sources/source.js";

function filesOfFolder({ format }: Source): readonly string[] {
  return formatNamed(format!).folders!.files;
}

/** The file whose bytes stand for a source. Undefined for a stream. */
export function fileOf(source: Source): Source | undefined {
  if (source.kind !== "folder") return isRereadable(source) ? source : undefined;
  return filesOfFolder(source)
    .map((name) => childSource(source, name, "file"))
    .find(({ path }) => existsSync(path));
}

/** A hash of the file's name. Different rollouts can have equal reports or patches, so for those it is of the whole path. */
function nameMark(source: Source, file: Source): string {
  const name = innerName(file);
  const needsPath = /(report|ctrf)[^.]*\.json$/.test(name) || (source !== file && name !== filesOfFolder(source)[0]);
  return digest([needsPath ? file.home : name, partitionsNamed(file)]).slice(0, 6);
}

/** What a converted record keeps of the file that it came from: hashes of its name and bytes, and its size. */
export async function fingerprintOf(source: Source): Promise<string | undefined> {
  const file = fileOf(source);
  const content = file && (await unlessFaulty(contentOf(file), file));
  return content && `${nameMark(source, file!)}-${content.size}-${content.hash}`;
}

async function fingerprintsIn(file: Source): Promise<Set<string>> {
  const found = new Set<string>();
  await forEachRecord(file, selectPaths(["_audit.source"]), (record) =>
    found.add(String(valueAt(record, "_audit.source"))),
  );
  return found;
}

/** Returns a test of whether one of the logs has a fingerprint, or had it before it grew. */
function presenceAmong(logs: readonly Source[]): (fingerprint: string) => Promise<boolean> {
  const byName = groupedBy(logs, (log) => {
    const file = fileOf(log);
    return file && nameMark(log, file);
  });
  const present = new Set<string | undefined>();
  return async (fingerprint) => {
    const [mark = "", size, hash = ""] = fingerprint.split("-");
    const namesakes = byName.get(mark) ?? [];
    if (namesakes.length === 1) return startsWith(fileOf(namesakes[0]!)!, { size: Number(size), hash });
    // Thousands of files can share a name, so each is hashed once.
    for (const log of namesakes.splice(0)) present.add(await fingerprintOf(log));
    return present.has(fingerprint);
  };
}

/** Tells each converted log which of its records come from a log that is read too. */
export async function convertedCopies(plan: readonly Source[]): Promise<Source[]> {
  const converted = plan.filter(({ traits, skipped }) => traits?.conversion && !skipped);
  if (converted.length === 0) return [];
  const isSample = ({ traits }: Source): boolean => traits!.conversion === "sample";
  const logs = plan.filter(({ format, skipped }) => (skipped ? ["copy", "unpacked"].includes(skipped.kind) : format));
  if (logs.length < 2) return [];
  const isPresent = presenceAmong(logs);
  const changed: Source[] = [];
  // A sample is also a copy of a whole conversion of its source.
  const convertedWhole = new Set<string>();
  for (const file of converted.sort((a, b) => Number(isSample(a)) - Number(isSample(b)))) {
    const originals = new Set<string>();
    for (const fingerprint of await fingerprintsIn(file)) {
      if ((isSample(file) && convertedWhole.has(fingerprint)) || (await isPresent(fingerprint)))
        originals.add(fingerprint);
      if (!isSample(file)) convertedWhole.add(fingerprint);
    }
    if (originals.size > 0) changed.push({ ...file, originals });
  }
  return changed;
}
