import { existsSync, statSync } from "node:fs";
import { basename, extname, resolve } from "node:path";
import { documentFrom, SourceDocument } from "../../read/documents/document.js";
import { AuditError } from "../../rollout/errors.js";
import type { Hygiene } from "../../rollout/hygiene.js";
import { asLabel, digest } from "../../rollout/values.js";
import { nearest, quoted } from "../../rollout/wording.js";
import { BUILT_IN_COMPONENTS } from "../components/index.js";
import type { Registry } from "../registry.js";
import type { Contract, Divisors, Spec } from "../spec.js";
import { BUILT_IN_SPECS } from "../specs/index.js";
import { inlineOrFile, pathBeside } from "./beside.js";
import { ComponentList } from "./components.js";
import { contractsByKey, contractsIn } from "./contracts.js";
import { divisorsIn, loadDivisors } from "./divisors.js";
import { type FormulaSource, formulaDocument, isFormulaSource } from "./formulas.js";
import { type ContractDocument, type DivisorsDocument, type SpecDocument, specSchema } from "./schemas.js";

/** A built-in name, a file, YAML or JSON text, the document itself, or a formula. */
export type SpecSource = string | SpecDocument | FormulaSource;

type HygieneEntry = NonNullable<SpecDocument["hygiene"]>[number];

/** What the flags change in a spec. */
export interface SpecOverrides {
  /** By component or term name. */
  readonly weights?: Readonly<Record<string, number>> | undefined;
  /** A verifiers TOML file of weights. */
  readonly weightsFile?: string | undefined;
  readonly divisors?: string | DivisorsDocument | Record<string, number> | undefined;
  readonly contract?: string | ContractDocument | undefined;
  /** Globs of check names that earn nothing. */
  readonly hygiene?: readonly HygieneEntry[] | undefined;
  readonly hygieneTags?: readonly string[] | undefined;
}

export interface ResolvedSpec {
  readonly spec: Spec;
  /** Every file it was read from. */
  readonly files: readonly string[];
  /** For each weight that names nothing in this spec, the error to raise unless another spec of the run takes it. */
  readonly unusedWeights: ReadonlyMap<string, AuditError>;
}

const INLINE = "inline spec";

export function isInlineSpec(source: string): boolean {
  return !existsSync(source) && (/^\s*\{/.test(source) || /:\s/.test(source));
}

function open(source: string | SpecDocument, files: string[], parent?: SourceDocument): SourceDocument {
  if (typeof source !== "string") return new SourceDocument(INLINE, source);
  const builtIn = BUILT_IN_SPECS.get(source);
  if (builtIn !== undefined) return SourceDocument.parse(builtIn, source);
  if (!parent && isInlineSpec(source)) return SourceDocument.parse(source, INLINE);
  const file = parent ? pathBeside(parent, source) : source;
  if (existsSync(file) && !statSync(file).isDirectory()) {
    files.push(file);
    return SourceDocument.read(file);
  }
  if (BUILT_IN_COMPONENTS.some(({ name }) => name === source)) {
    throw new AuditError(
      `"${source}" is a component, not a spec. Put it in one: --spec '{extends: binary, components: [{type: ${source}}]}'.`,
      parent?.place(["extends"]),
    );
  }
  const advice = /[./\\]/.test(source) ? "Check the path." : nearest(source, BUILT_IN_SPECS.keys());
  throw new AuditError(`no built-in spec or file is named ${quoted(source)}. ${advice}`, parent?.place(["extends"]));
}

/** The document and its parents, eldest first. */
function lineageOf(source: string | SpecDocument, files: string[]): [SourceDocument, SpecDocument][] {
  const lineage: [SourceDocument, SpecDocument][] = [];
  for (let next: string | SpecDocument | undefined = source; next !== undefined; ) {
    const child = lineage[0]?.[0];
    const document = open(next, files, child);
    if (lineage.some(([other]) => resolve(other.file) === resolve(document.file))) {
      child?.refuse(
        ["extends"],
        `\`extends\` forms a cycle through ${document.file}. Remove it from one of the files.`,
      );
    }
    const written: SpecDocument = document.validated(specSchema);
    lineage.unshift([document, written]);
    next = written.extends;
  }
  return lineage;
}

function hygieneName(entry: HygieneEntry): Hygiene["names"][number] {
  return typeof entry === "string"
    ? { name: entry }
    : { name: entry.name, task: entry.task === undefined ? undefined : asLabel(entry.task) };
}

export async function resolveSpec(
  source: SpecSource | undefined,
  overrides: SpecOverrides,
  registry: Registry,
): Promise<ResolvedSpec> {
  const files = [overrides.divisors, overrides.contract, overrides.weightsFile].filter(
    (file) => typeof file === "string",
  );
  const lineage = lineageOf(isFormulaSource(source) ? await formulaDocument(source) : (source ?? {}), files);
  const [document, own] = lineage.at(-1)!;
  const list = new ComponentList(registry);
  for (const [written, { components = [] }] of lineage) list.add(written, components);
  const weights = [
    ...(overrides.weightsFile ? (await import("./toml-weights.js")).readTomlWeights(overrides.weightsFile) : []),
    ...Object.entries(overrides.weights ?? {}).map(([name, weight]) => ({ name, weight, place: undefined })),
  ];
  const infinite = weights.find(({ weight }) => !Number.isFinite(weight));
  if (infinite) throw new AuditError(`the weight of "${infinite.name}" must be a finite number.`);
  const unused = weights.filter((override) => !list.reweight(override));
  const components = await list.resolve(document);
  const nearestWith = (key: keyof SpecDocument): SourceDocument | undefined =>
    lineage.findLast(([, written]) => written[key] !== undefined)?.[0].below([key]);

  const divisors = overrides.divisors
    ? await loadDivisors(overrides.divisors)
    : await divisorsAt(nearestWith("divisors"), files);
  const inSpec = nearestWith("contract");
  const general = overrides.contract
    ? documentFrom(overrides.contract, "contract")
    : inSpec && inlineOrFile(inSpec, files);
  const { contract, contracts: fromFile = [] } = general ? contractsIn(general, files) : {};
  const byKey = lineage.flatMap(([written]) => [...contractsByKey(written.below(["contracts"]), files)]);
  const contracts = new Map([...byKey, ...fromFile]);
  const names = [...lineage.flatMap(([, { hygiene = [] }]) => hygiene), ...(overrides.hygiene ?? [])].map(hygieneName);

  const body = { components, hygiene: { tags: overrides.hygieneTags ?? [], names }, divisors, contract, contracts };
  const name = own.name ?? (document.file === INLINE ? "inline" : basename(document.file, extname(document.file)));
  const flags = [
    ...weights.filter((given) => !unused.includes(given)).map((given) => `--weight ${given.name}=${given.weight}`),
    ...(overrides.hygiene ?? []).map((entry) => `--hygiene ${hygieneName(entry).name}`),
    ...(overrides.hygieneTags ?? []).map((tag) => `--hygiene-tag ${tag}`),
    ...(typeof overrides.contract === "string" ? [`--contract ${overrides.contract}`] : []),
  ];
  const spec = { ...body, name, hash: hashOf(body), weightedTerms: list.weightedTerms, overrides: flags };
  return {
    spec,
    files,
    unusedWeights: new Map(unused.map((override) => [override.name, list.unknownWeight(override)])),
  };
}

async function divisorsAt(written: SourceDocument | undefined, files: string[]): Promise<Divisors | undefined> {
  if (typeof written?.value !== "string") return written && divisorsIn(written);
  const file = pathBeside(written, written.value);
  files.push(file);
  return loadDivisors(file);
}

/** Names of files and of the spec, and how it was put together, do not count. */
function hashOf(spec: Pick<Spec, "components" | "hygiene" | "divisors" | "contract" | "contracts">): string {
  const { components, hygiene, divisors, contract, contracts } = spec;
  const shapeOf = (nodes: Contract): unknown =>
    nodes.map(({ name, weight, requires, checks }) => [name, weight, requires, checks]);
  return digest({
    components: components.map((component) => {
      const { name, type, weight, clip, gate, writtenParams } = component;
      return { name, type, weight, clip, gate, params: writtenParams };
    }),
    hygiene: [hygiene.tags.toSorted(), hygiene.names.map(({ name, task }) => JSON.stringify([name, task])).sort()],
    divisors: divisors && [divisors.byFamily, divisors.fallback],
    contracts: [contract && shapeOf(contract), new Map([...contracts].map(([key, nodes]) => [key, shapeOf(nodes)]))],
  });
}
