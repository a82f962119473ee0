import { lstatSync } from "node:fs";
import { ensured } from "../../rollout/collections.js";
import { identityOf } from "../files.js";
import { contentOf, startsWith, unlessFaulty } from "../sources/content.js";
import { partitionFields } from "../sources/partitions.js";
import { asCopyOf, isPacked, LOG_NAME, type Source } from "../sources/source.js";
import { fileOf } from "./fingerprints.js";

const IN_ZIP = /([\\/][^\\/]*)\.zip(?=[\\/])/i;

/** A log, with what tells whether another is its copy. */
class Candidate {
  readonly source: Source;
  readonly file: Source;
  readonly identity: string | undefined;
  /** Its path, without the endings. */
  readonly home: string;
  /** Where it would lie unpacked: a zip's entries go beside it, or into a folder of its name. */
  readonly places: string[];
  readonly fields: Map<string, unknown>;
  /** Of equal logs, the one of lowest rank is read: a plain file before a link or a packed one, and then the shorter name. */
  readonly rank: number;
  private content: ReturnType<typeof contentOf> | undefined;

  constructor(source: Source, file: Source) {
    this.source = source;
    this.file = file;
    this.identity = identityOf(file.path);
    const home = file.home.replace(/\.(gz|zstd?)$/i, "").replace(LOG_NAME, "");
    this.home = home;
    this.places = [home.replace(IN_ZIP, ""), home.replace(IN_ZIP, "$1")];
    this.fields = new Map([...partitionFields(file), ["step", source.traits?.firstStep]]);
    const isIndirect = isPacked(file) || IN_ZIP.test(home) || lstatSync(file.path).isSymbolicLink();
    this.rank = Number(isIndirect) - [...this.fields.values()].filter((value) => value !== undefined).length * 2;
  }

  async isCopyOf(original: Candidate): Promise<boolean> {
    if ([...this.fields].some(([name, value]) => value !== undefined && value !== (original.fields.get(name) ?? value)))
      return false;
    if (this.identity === original.identity) return true;
    const [file, other] = [this.file, original.file];
    if (!isPacked(file) && !isPacked(other) && file.size !== other.size) return false;
    this.content ??= contentOf(file);
    // A log may have grown since it was compressed.
    if (isPacked(file) && this.home === original.home) return startsWith(other, await this.content);
    original.content ??= contentOf(other);
    return (await this.content).hash === (await original.content).hash;
  }
}

/**
 * Logs with the same bytes, once unpacked, count once, unless their paths supply different fields. Two rollouts can be
 * alike by chance, so a log of one is a copy only as a link, or if unpacking would put it in the other's place.
 */
export async function copiesAmong(plan: readonly Source[]): Promise<Source[]> {
  const hasZip = plan.some(({ skipped }) => skipped?.kind === "unpacked");
  const logs = plan.filter(({ kind, format, skipped }) => format && !skipped && (kind === "file" || hasZip));
  if (logs.length < 2) return [];
  const candidates = logs.flatMap((source) => {
    const file = fileOf(source);
    return file ? new Candidate(source, file) : [];
  });
  const originals = new Map<string | undefined, Candidate[]>();
  const copies: Source[] = [];
  for (const log of candidates.sort((a, b) => a.rank - b.rank || a.file.name.length - b.file.name.length)) {
    const { traits, run } = log.source;
    // The same links can lead to other reports from another folder.
    const opening = traits?.opening && !traits.linksReports ? [traits.opening + run] : [];
    let original: Candidate | undefined;
    for (const other of new Set([log.identity, ...log.places, ...opening].flatMap((key) => originals.get(key) ?? [])))
      if (!original && (await unlessFaulty(log.isCopyOf(other), log.file))) original = other;
    if (original) copies.push(asCopyOf(log.source, original.source));
    else for (const key of [log.identity, log.home, ...opening]) ensured(originals, key, () => []).push(log);
  }
  return copies;
}
