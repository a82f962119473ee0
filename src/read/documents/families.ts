import { existsSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { AuditError } from "../../rollout/errors.js";
import { valueAt } from "../../rollout/paths.js";
import { asLabel, isObject, namesOfTask } from "../../rollout/values.js";
import { documentFrom, SourceDocument } from "./document.js";

export function isTable(file: unknown): file is string {
  return typeof file === "string" && /\.(csv|tsv|txt)$/i.test(file);
}

async function categoriesOfTasks(folder: string): Promise<SourceDocument> {
  const { readToml } = await import("./toml.js");
  const categories = readdirSync(folder).flatMap((task) => {
    const file = join(folder, task, "task.toml");
    return existsSync(file) ? [[task, valueAt(readToml(file).value, "metadata.category") ?? ""]] : [];
  });
  return new SourceDocument(folder, Object.fromEntries(categories));
}

/** A table holds only text, and any other document has to be checked. */
async function pairsIn(given: string | Record<string, string>): Promise<[task: string, family: unknown][]> {
  const isFolder = typeof given === "string" && statSync(given, { throwIfNoEntry: false })?.isDirectory();
  if (!isFolder && isTable(given)) {
    const { readLookupTable } = await import("./lookup-table.js");
    return Array.from(readLookupTable(given, "task", "family", "text"), ([task, { value }]) => [task, value]);
  }
  const document: SourceDocument = isFolder ? await categoriesOfTasks(given) : documentFrom(given, "families");
  if (!isObject(document.value))
    document.refuse([], "this is no map of task to family. A CSV table's name must end in .csv.");
  const pairs = Object.entries(document.value);
  for (const [task, family] of pairs)
    if (typeof family === "object" && family !== null)
      document.refuse([task], `the family of "${task}" must be one name. Write "task: family" on each line.`);
  return pairs;
}

/** Task to family, from a CSV table, a YAML or JSON map, or a folder of Harbor tasks. A task may be given as its prompt. */
export async function loadFamilies(given: string | Record<string, string>): Promise<Map<string, string>> {
  const families = new Map<string, string>();
  for (const [task, written] of await pairsIn(given)) {
    const family = asLabel(written);
    if (task === "" || family === "") continue;
    for (const name of namesOfTask(task)) if (!families.has(name)) families.set(name, family);
  }
  if (families.size > 0) return families;
  throw new AuditError("no task has a family here. Give task,family rows, or a folder of <task>/task.toml.", {
    file: typeof given === "string" ? given : "families",
  });
}
