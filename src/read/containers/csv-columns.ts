import { AuditError } from "../../rollout/errors.js";
import { type Selection, selectionOf } from "../../rollout/selection.js";
import { isObject, type JsonObject } from "../../rollout/values.js";
import { parseEmbeddedJson } from "../json-text.js";
import { objectBuilder } from "./columns.js";
import { cellValue, type Dialect, headerKey } from "./csv-dialect.js";

export interface ColumnHints {
  /** Paths that the run reads: a header in another letter case takes their spelling. */
  readonly wanted: readonly string[];
  /** Paths whose cells stay text, so that tasks "007" and "7" differ. */
  readonly text: readonly string[];
}

export interface CsvColumn {
  readonly index: number;
  readonly parents: string[];
  readonly key: string;
  readonly isText: boolean;
}

export function columnsOf({ header }: Dialect, spellings: Map<string, string>, hints: ColumnHints): CsvColumn[] {
  const paths = header.map((cell) => {
    const [first = "", ...rest] = cell.trim().split(".");
    const field = spellings.get(headerKey(first)) ?? first;
    // Where the letter case of our own field was changed, so was that of the name below it.
    const below = field === first ? rest : rest.map((part) => part.toLowerCase());
    return spellings.get(headerKey(cell)) ?? [field, ...below].join(".");
  });
  const isRead = (path: string): boolean => spellings.has(headerKey(path)) || spellings.has(path.split(".")[0]!);
  const repeated = paths.find((path, index) => isRead(path) && paths.indexOf(path) !== index);
  if (repeated) throw new AuditError(`two columns are headed "${repeated}". Rename or remove one.`);
  return paths.flatMap((path, index) => {
    const parts = path.split(".");
    return path === ""
      ? []
      : [{ index, parents: parts.slice(0, -1), key: parts.at(-1)!, isText: hints.text.includes(path) }];
  });
}

function topKeyOf({ parents, key }: CsvColumn): string {
  return parents[0] ?? key;
}

export function selectColumns(columns: CsvColumn[], selection: Selection): CsvColumn[] {
  return columns.filter((column) => selectionOf(selection, topKeyOf(column)) !== false);
}

export function selectionAt(selection: Selection, { parents, key }: CsvColumn): Selection {
  return [...parents, key].reduce(selectionOf, selection);
}

const REPLY_COLUMNS = ["response", "completion"];
const LIST_OF_NUMBERS = /^\s*\[\s*-?\d/;

/** A reply stays as it was written, even if it is empty or looks like a number or JSON, unless it is a chat. */
function replyIn(cell: string, isRowOfLists: boolean): unknown {
  const list = cell.startsWith("[") ? parseEmbeddedJson(cell) : undefined;
  const isChat = Array.isArray(list) && isObject(list[0]) && list[0].role !== undefined;
  return isChat || (isRowOfLists && Array.isArray(list)) ? list : cell;
}

/** In V8, a slice of over 12 characters keeps the whole chunk that it was cut from in memory. This copies it. */
function detached(cell: string): string {
  return cell.length > 12 ? ` ${cell}`.slice(1) : cell;
}

type Reader = (row: string[]) => unknown;

/** Makes a record of each row. An empty cell gives `blank`, which if undefined adds nothing to a nested object. */
export function recordBuilder(
  columns: CsvColumn[],
  dialect: Dialect,
  selection: Selection,
  blank: null | undefined,
): (row: string[]) => JsonObject {
  const readerOf = (column: CsvColumn): Reader => {
    const { index, parents, key, isText } = column;
    const selected = selectionAt(selection, column);
    const isMeasured = typeof selected === "object" && selected.strings === "measured";
    if (key !== "messages" && (isMeasured || (parents.length === 0 && REPLY_COLUMNS.includes(key)))) {
      const hasLists = dialect.firstRows[0]?.some((cell, at) => at !== index && LIST_OF_NUMBERS.test(cell)) ?? false;
      return (row) => replyIn(detached(row[index] ?? ""), hasLists);
    }
    if (isText) return (row) => detached(row[index]?.trim() ?? "") || blank;
    const parts = typeof selected === "object" ? selected : true;
    return (row) => {
      const value = cellValue(row[index] ?? "", dialect);
      return (typeof value === "string" ? parseEmbeddedJson(detached(value), parts) : value) ?? blank;
    };
  };
  const keys = [...new Set(columns.map(topKeyOf))];
  const readers = keys.map((key): Reader => {
    const group = columns.filter((column) => topKeyOf(column) === key);
    const isPlain = group.length === 1 && group[0]!.parents.length === 0;
    return isPlain ? readerOf(group[0]!) : nestedReader(key, group, group.map(readerOf));
  });
  return objectBuilder(keys, (row: string[], at) => readers[at]!(row));
}

/** Reads the columns whose paths start with `topKey`. */
function nestedReader(topKey: string, columns: CsvColumn[], readers: Reader[]): Reader {
  return (row) => {
    const record: JsonObject = {};
    for (let index = 0; index < columns.length; index++) {
      const value = readers[index]!(row);
      if (value === undefined) continue;
      const { parents, key } = columns[index]!;
      let holder = record;
      for (const parent of parents) {
        if (!Object.hasOwn(holder, parent) || !isObject(holder[parent])) assign(holder, parent, {});
        holder = holder[parent] as JsonObject;
      }
      assign(holder, key, value);
    }
    return Object.hasOwn(record, topKey) ? record[topKey] : undefined;
  };
}

function assign(holder: JsonObject, key: string, value: unknown): void {
  if (key === "__proto__") Object.defineProperty(holder, key, { value, enumerable: true, writable: true });
  else holder[key] = value;
}
