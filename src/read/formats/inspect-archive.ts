import { ROLLOUT_FIELDS } from "../../rollout/rollout.js";
import { fields, type Selection, selectionOf } from "../../rollout/selection.js";
import { type JsonObject, objectsIn } from "../../rollout/values.js";
import { damaged } from "../containers/compression.js";
import { type Container, SAMPLE_SIZE } from "../containers/container.js";
import type { Zip } from "../containers/zip.js";
import { parseJson } from "../json/parse.js";
import { JsonProblem } from "../json/problem.js";
import type { RecordSink } from "../json/reader.js";

// Inspect shortens or drops the other fields of a sample in its summary. Ours are not a sample's at all.
const WHOLE_IN_SUMMARIES = [
  "epoch",
  "target",
  "limit",
  "model_usage",
  ...ROLLOUT_FIELDS.filter((field) => field !== "messages"),
];

const HEADER = fields({ status: true, eval: fields({ task_id: true, created: true }) });

export function isInspectArchive({ names }: Zip): boolean {
  return names.includes("_journal/start.json") || (names.includes("header.json") && names.includes("summaries.json"));
}

/** Presents each sample of an `.eval` archive as the JSON form of a log with that one sample. */
export function openInspectArchive(zip: Zip): Container {
  const parseEntry = async (name: string, selection: Selection): Promise<unknown> => {
    try {
      return parseJson(await zip.read(name), selection);
    } catch (error) {
      throw error instanceof JsonProblem ? damaged("Inspect", `${name}: ${error.message}`) : error;
    }
  };
  async function* samples(selection: Selection, summariesSuffice: boolean): AsyncGenerator<unknown> {
    if (summariesSuffice && zip.names.includes("summaries.json")) {
      const summaries = objectsIn(await parseEntry("summaries.json", selection));
      yield* new Map(summaries.map((sample) => [`${sample.id}_epoch_${sample.epoch}`, sample])).values();
      return;
    }
    for (const name of zip.names) if (/^samples\/.*\.json$/s.test(name)) yield await parseEntry(name, selection);
  }
  return {
    async sample(): Promise<unknown[]> {
      const headerName = ["header.json", "_journal/start.json"].find((name) => zip.names.includes(name))!;
      const [header] = objectsIn([await parseEntry(headerName, HEADER)]);
      const logs: JsonObject[] = [];
      for await (const sample of samples(true, true))
        if (logs.push({ status: header?.status, eval: header?.eval ?? {}, samples: [sample] }) === SAMPLE_SIZE) break;
      return logs;
    },
    async each(selection: Selection, sink: RecordSink): Promise<number> {
      const wanted = selectionOf(selection, "samples");
      const summariesSuffice =
        typeof wanted === "object" &&
        wanted.others === false &&
        [...wanted.named].every(([key, below]) => below === false || WHOLE_IN_SUMMARIES.includes(key));
      let position = 0;
      for await (const sample of samples(
        typeof wanted === "object" ? { ...wanted, withLine: false } : wanted,
        summariesSuffice,
      )) {
        sink.record({ eval: {}, samples: [sample] }, ++position);
        await sink.drain?.();
      }
      return position;
    },
    close: () => {},
  };
}
