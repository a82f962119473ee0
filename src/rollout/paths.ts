import { fields, type Selection, union } from "./selection.js";
import { isAbsent, isObject, type JsonObject } from "./values.js";

const INDEX = /^-?\d+$/;

/** One way to take the first step of a dotted path. A key may itself hold dots, so there can be several. */
interface Step {
  readonly key: string;
  readonly rest: Step[];
}

const compiled = new Map<string, Step[]>();

function stepsOf(path: string): Step[] {
  let steps = compiled.get(path);
  if (!steps) {
    const parts = path.replace(/\[(-?\d+)\]/g, ".$1").split(".");
    steps = parts.map((_, end) => ({
      key: parts.slice(0, end + 1).join("."),
      rest: end + 1 < parts.length ? stepsOf(parts.slice(end + 1).join(".")) : [],
    }));
    compiled.set(path, steps);
  }
  return steps;
}

function childOf(parent: unknown, key: string): unknown {
  if (Array.isArray(parent))
    return INDEX.test(key) ? parent.at(Number(key)) : key === "length" ? parent.length : undefined;
  return isObject(parent) && Object.hasOwn(parent, key) ? parent[key] : undefined;
}

function follow(parent: unknown, steps: Step[]): unknown {
  for (const { key, rest } of steps) {
    const child = childOf(parent, key);
    const value = rest.length === 0 || child === undefined ? child : follow(child, rest);
    if (value !== undefined) return value;
  }
  return undefined;
}

/** The value at a path such as `info.scores.0` or `turns[-1].score`; undefined if it is not there. */
export function valueAt(record: unknown, path: string): unknown {
  return follow(record, stepsOf(path));
}

/** The top-level keys under which a path can start. */
export function rootsOf(path: string): string[] {
  return stepsOf(path).map(({ key }) => key);
}

function selectSteps(steps: Step[]): Selection {
  const choices = steps.flatMap(({ key, rest }) => {
    const below = rest.length === 0 ? true : selectSteps(rest);
    return INDEX.test(key) ? [fields({ [key]: below }), below] : [fields({ [key]: below })];
  });
  return union(...choices);
}

export function selectPaths(paths: Iterable<string>): Selection {
  return union(fields({}), ...[...paths].map((path) => selectSteps(stepsOf(path))));
}

/** Every path of a record down to three levels, with its value. Arrays are not entered. */
export function* leavesOf(record: unknown, prefix = "", depth = 3): Generator<[path: string, value: unknown]> {
  if (!isObject(record)) return;
  for (const [key, value] of Object.entries(record)) {
    if (isObject(value) && depth > 1 && isAbsent(value.score)) yield* leavesOf(value, `${prefix}${key}.`, depth - 1);
    else if (value !== undefined) yield [prefix + key, value];
  }
}

/** The value at the first of the paths that has one. */
export function firstAt(record: unknown, paths: readonly string[]): unknown {
  for (const path of paths) {
    const value = valueAt(record, path);
    if (!isAbsent(value)) return value;
  }
  return undefined;
}

/** Sets a field that `--field` names, such as `reward` or `rewards.judge`. The map of the latter is copied. */
export function setField(record: JsonObject, name: string, value: unknown): void {
  const dot = name.indexOf(".");
  if (dot < 0) record[name] = value;
  else record[name.slice(0, dot)] = { ...(record[name.slice(0, dot)] as object), [name.slice(dot + 1)]: value };
}
