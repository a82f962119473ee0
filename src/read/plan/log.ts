import { ALIAS_NAMES, ALIASES } from "../../rollout/rollout.js";
import { fields, LINE, withLine } from "../../rollout/selection.js";
import { isObject, type JsonObject, objectsIn } from "../../rollout/values.js";
import type { Container } from "../containers/container.js";
import type { OpenOptions, Records } from "../containers/open.js";
import { FORMATS } from "../formats/index.js";
import { JsonProblem } from "../json/problem.js";
import { withTableRows } from "../records/split-table.js";
import type { ReadSettings } from "../settings.js";
import type { Source } from "../sources/source.js";

/** The records of an open file. */
export interface Log {
  readonly container: Container;
  readonly sample: JsonObject[];
  /** Every record has the keys of the first. */
  readonly isTable: boolean;
  /** Its records come from one JSON document. */
  readonly isDocument: boolean;
}

const TEXT_FIELDS = ["id", "task", "group", "family", "run", "response", "answer", "prompt"];
const TEXT_ALIASES = TEXT_FIELDS.flatMap((field) => ALIASES[field] ?? []);

export function openOptions({ needs, fields, skipMalformed }: ReadSettings): OpenOptions {
  const overrides = fields.filter(([name]) => TEXT_FIELDS.includes(name)).map(([, path]) => path);
  return {
    hints: { wanted: [...ALIAS_NAMES, ...needs.paths], text: [...TEXT_FIELDS, ...TEXT_ALIASES, ...overrides] },
    skipMalformed,
    async openArchive(zip) {
      for (const format of FORMATS) {
        const log = await format.openArchive?.(zip);
        if (log) return log;
      }
      return undefined;
    },
  };
}

export async function logIn(records: Records, listKey?: string): Promise<Log> {
  const { container, sample } = await withTableRows(records.container);
  const isDocument = container !== records.container;
  const log = { container, sample: objectsIn(sample), isTable: isDocument || !records.json, isDocument };
  return listKey === undefined ? log : listIn(log, listKey);
}

/** The log that the plan found in the file. */
export async function logOf({ sample, listKey }: Source, records: Records): Promise<Log> {
  if (!sample) return logIn(records, listKey);
  return { container: records.container, sample: structuredClone([...sample]), isTable: true, isDocument: false };
}

/** The log that is the list under one key of a document, as in `{step, summary, episodes}`. Its records share that step. */
export function listIn({ container: document, sample: [first] }: Log, key: string): Log {
  const shared = ["run", "step"].filter((field) => ["string", "number"].includes(typeof first?.[field]));
  const completed = <Value>(record: Value): Value => {
    if (isObject(record)) for (const field of shared) (record as JsonObject)[field] ??= first![field];
    return record;
  };
  const sample = objectsIn(first?.[key]).map(completed);
  const each: Container["each"] = (selection, sink) =>
    document.each(fields({ [key]: withLine(selection) }), {
      record(value, line) {
        const list = isObject(value) ? value[key] : undefined;
        if (!Array.isArray(list)) sink.malformed(new JsonProblem("syntax", `it has no list ${key}`, line), false);
        else for (const record of list) sink.record(completed(record), record?.[LINE] ?? line);
      },
      malformed: (problem, isTorn) => sink.malformed(problem, isTorn),
      drain: async () => sink.drain?.(),
    });
  return { container: { sample: async () => sample, each, close: () => {} }, sample, isTable: false, isDocument: true };
}
