import * as z from "zod/mini";
import { METRICS } from "../audit/metrics/index.js";
import type { Flag } from "../operations/flag-kinds.js";
import { FLAG_NAMES, FLAGS, type FlagName } from "../operations/flags.js";
import { SourceDocument } from "../read/documents/document.js";
import { pathBeside } from "../reward/load/beside.js";
import { isInlineSpec } from "../reward/load/resolve.js";
import { specSchema } from "../reward/load/schemas.js";
import { BUILT_IN_SPECS } from "../reward/specs/index.js";
import { located } from "../rollout/errors.js";
import { isAbsent, isObject, type JsonObject } from "../rollout/values.js";
import { nearest } from "../rollout/wording.js";

const scalar = z.union([z.string(), z.number()], { error: "text or a number" });
const oneOrMany = (item: z.ZodMiniType, error: string): z.ZodMiniType => z.union([item, z.array(item)], { error });
// Any other key must be a definition, which the command line may give.
const limits = z.catchall(
  z.object(Object.fromEntries(Object.keys(METRICS).map((metric) => [metric, z.optional(scalar)]))),
  scalar,
);

const SPECIAL: Partial<Record<FlagName, z.ZodMiniType>> = {
  spec: oneOrMany(z.union([z.string(), specSchema]), "a name, a path or a spec"),
  divisors: z.union([z.string(), z.record(z.string(), z.string())], { error: "a path, or a map of spec to path" }),
  max: limits,
  min: limits,
  "max-increase": limits,
};

function schemaOf({ kind, choices }: Flag): z.ZodMiniType {
  if (kind === "switch") return z.boolean();
  if (kind === "map") return z.record(z.string(), scalar);
  if (kind === "list") return oneOrMany(z.string(), "text, or a list of it");
  return choices ? z.enum(choices) : scalar;
}

const KEYS = FLAG_NAMES.filter((name) => name !== "plugin" && name !== "config");

export const configSchema: z.ZodMiniType<JsonObject, JsonObject> = z.strictObject({
  $schema: z.optional(z.string()),
  inputs: z.optional(oneOrMany(z.string(), "a path, or a list of them")),
  ...Object.fromEntries(KEYS.map((name) => [name, z.optional(z.nullable(SPECIAL[name] ?? schemaOf(FLAGS[name])))])),
});

export interface Config {
  readonly inputs: string[];
  readonly flags: Partial<Record<FlagName, unknown>>;
}

/** A value as the texts that would follow its flag. */
function asArguments(document: SourceDocument, name: FlagName, value: unknown): string[] {
  const beside = (path: unknown): unknown => (typeof path === "string" ? pathBeside(document, path) : path);
  const specBeside = (spec: unknown): unknown =>
    typeof spec === "string" && (BUILT_IN_SPECS.has(spec) || isInlineSpec(spec)) ? spec : beside(spec);
  const flag: Flag = FLAGS[name];
  return [value].flat().flatMap((item: unknown) => {
    if (name === "spec" && isObject(item)) {
      return JSON.stringify({
        ...item,
        extends: specBeside(item.extends),
        divisors: beside(item.divisors),
        contract: beside(item.contract),
      });
    }
    const textOf = (part: unknown): string =>
      String(name === "spec" ? specBeside(part) : flag.isPath ? beside(part) : part);
    return isObject(item) ? Object.entries(item).map(([key, part]) => `${key}=${textOf(part)}`) : textOf(item);
  });
}

function checkLimitNames(document: SourceDocument, written: JsonObject, defined: readonly string[]): void {
  const known = [...Object.keys(METRICS), ...Object.keys(written.define ?? {}), ...defined];
  for (const key of ["max", "min", "max-increase"]) {
    const unknown = Object.keys(written[key] ?? {}).find((name) => !known.includes(name.replace(/^defined\./, "")));
    if (unknown) document.refuse([key, unknown], `"${unknown}" is no metric or definition. ${nearest(unknown, known)}`);
  }
}

/** One file serves every command: each takes the keys that it has flags for. `defined` are the command line's names. */
export function readConfig(file: string, defined: readonly string[]): Config {
  const document: SourceDocument = SourceDocument.read(file);
  if (isObject(document.value) && "plugin" in document.value)
    document.refuse(["plugin"], "a config file never loads code. Pass --plugin on the command line.");
  const written = document.validated(configSchema);
  checkLimitNames(document, written, defined);
  const flags = KEYS.filter((name) => !isAbsent(written[name])).map((name) => {
    try {
      return [name, FLAGS[name].parse(asArguments(document, name, written[name]), name)];
    } catch (error) {
      throw located(error, document.place([name]));
    }
  });
  const inputs = [written.inputs ?? []]
    .flat()
    .map((input) => (input === "-" ? input : pathBeside(document, String(input))));
  return { inputs, flags: Object.fromEntries(flags) };
}
