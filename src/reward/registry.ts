import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { distance } from "fastest-levenshtein";
import { AuditError, messageOf } from "../rollout/errors.js";
import { valueAt } from "../rollout/paths.js";
import { isAbsent, isObject, type JsonObject } from "../rollout/values.js";
import { nearest } from "../rollout/wording.js";
import { type Component, type ComponentContext, readsOf } from "./component.js";
import { BUILT_IN_COMPONENTS } from "./components/index.js";
import { importModule } from "./import-module.js";

export type Registry = ReadonlyMap<string, Component>;

const isSide = (side: unknown): boolean => side === null || typeof side === "number";
const isClip = (clip: unknown): boolean =>
  Array.isArray(clip) && clip.length === 2 && clip.every(isSide) && (clip[0] ?? -Infinity) <= (clip[1] ?? Infinity);
const isPathList = (paths: unknown): boolean => Array.isArray(paths) && paths.every((path) => typeof path === "string");

const REQUIREMENTS: readonly [key: string, holds: (value: unknown) => boolean, expected: string][] = [
  ["name", (name) => typeof name === "string" && name !== "", "text"],
  ["cadence", (cadence) => ["turn", "terminal", "group"].includes(cadence as string), "turn, terminal or group"],
  ["clip", (clip) => isAbsent(clip) || isClip(clip), "[low, high] or null"],
  ["defaultWeight", (weight) => weight === undefined || Number.isFinite(weight), "a finite number"],
  ["reads", (reads) => typeof reads === "function" || isPathList(reads), "a list of field paths"],
  ["compute", (compute) => typeof compute === "function", "a function"],
];

/** The built-in components and those of the plugin files. Nothing else ever loads code. */
export async function loadRegistry(plugins: readonly string[] = []): Promise<Registry> {
  const registry = new Map(BUILT_IN_COMPONENTS.map((component) => [component.name, component]));
  for (const file of new Set(plugins)) {
    for (const component of await importComponents(file)) {
      if (registry.has(component.name))
        throw new AuditError(`a component named "${component.name}" exists already. Rename yours.`, { file });
      registry.set(component.name, guarded(component, file));
    }
  }
  return registry;
}

export async function importComponents(file: string): Promise<Component[]> {
  if (!existsSync(file)) throw new AuditError("no such plugin file. Check the path.", { file });
  const { default: listed } = await importModule(pathToFileURL(resolve(file)).href).catch((error: unknown) => {
    throw new AuditError(`the plugin does not load: ${messageOf(error)}. Correct it.`, { file });
  });
  if (!Array.isArray(listed) || !listed.every(isObject)) {
    throw new AuditError("a plugin must list its components: export default [{ name, cadence, reads, compute }].", {
      file,
    });
  }
  for (const component of listed) {
    const keys = REQUIREMENTS.map(([name]) => name);
    const isTypo = (key: string): boolean =>
      key === "weight" || (!keys.includes(key) && keys.some((name) => distance(key, name) <= name.length / 4));
    const typo = Object.keys(component).find(isTypo);
    if (typo)
      throw new AuditError(
        `the component "${component.name}" has an unknown key "${typo}". ${nearest(typo === "weight" ? "defaultWeight" : typo, keys)}`,
        { file },
      );
    const [key, , expected] = REQUIREMENTS.find(([name, holds]) => !holds(component[name])) ?? [];
    if (key) throw new AuditError(`"${key}" of the component "${component.name}" must be ${expected}.`, { file });
  }
  return listed as unknown as Component[];
}

/** Spares a plugin the absent-input case, and keeps its exceptions from ending in a stack trace. */
function guarded(component: Component, file: string): Component {
  const hasInput = ({ record, turn, params }: ComponentContext): boolean => {
    const reads = readsOf(component, params);
    const isIn = (holder: JsonObject, path: string): boolean => !isAbsent(valueAt(holder, path));
    const inTurns = (path: string): boolean =>
      component.cadence === "turn"
        ? isIn(turn, path.replace(/^turns\./, ""))
        : path.startsWith("turns.") && isIn(record, "turns");
    return reads.length === 0 || reads.some((path) => isIn(record, path) || inTurns(path));
  };
  const caught =
    <Args extends unknown[], Result>(call: (...args: Args) => Result) =>
    (...args: Args): Result => {
      try {
        return call.apply(component, args);
      } catch (error) {
        throw new AuditError(`the component "${component.name}" threw: ${messageOf(error)}. Correct it in ${file}.`);
      }
    };
  const methods = Object.entries(component).flatMap(([key, value]) =>
    typeof value === "function" ? [[key, caught(value)]] : [],
  );
  return {
    ...component,
    ...Object.fromEntries(methods),

    compute: caught((context: ComponentContext) => (hasInput(context) ? component.compute(context) : undefined)),
  };
}
