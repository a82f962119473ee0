import { convert } from "../../index.js";
import { INPUT_FLAGS, REWARD_FLAGS } from "../../operations/flags.js";
import { renderJsonLines } from "../../render/json.js";
import { AuditError } from "../../rollout/errors.js";
import { counted } from "../../rollout/wording.js";
import { print } from "../io.js";
import { checkWritable, type Write, writeWhole } from "../output-file.js";
import { type CommandDefinition, EXAMPLE_RUN } from "./command.js";

const READER_GONE = new Error("the pipe was closed");

export const convertCommand: CommandDefinition = {
  name: "convert",
  takes: "inputs",
  summary: "write any input as our compact JSONL: reports inline, transcripts dropped",
  notes: "With no input it is a filter from standard input to standard output.",
  example: `${EXAMPLE_RUN} --out compact.jsonl`,
  flags: [
    "out",
    "keep",
    "sample",
    "sample-rollouts",
    "seed",
    "force",
    "allow-empty",
    "spec",
    ...REWARD_FLAGS,
    ...INPUT_FLAGS,
  ],
  flagHelp: {
    out: "write here and not to standard output",
    force: "let a sample replace the file of --out",
    spec: "keep whatever this spec reads, and mark its hygiene checks",
  },
  formats: ["jsonl", "json"],
  async run(call) {
    const { out } = call.flags;
    const options = { ...call.withOptionalSpec(), inputs: call.args.length > 0 ? call.args : ["-"] };
    const fill = async (write: Write): Promise<void> => {
      const { records, passed_over } = await convert(options, (batch) => write(renderJsonLines(batch)));
      if (passed_over > 0 && (records > 0 || call.args.length > 0))
        call.warn(`${counted(passed_over, "file")} of no known format passed over.`);
    };
    if (out !== undefined) {
      if (/\.(csv|tsv|parquet|gz|zst|zip)$/i.test(out))
        throw new AuditError("convert writes plain JSONL. End the name in .jsonl.", { file: out });
      // Verdicts are written into a sample, and drawing it again would erase them.
      const isSample = (call.flags.sample ?? call.flags["sample-rollouts"]) !== undefined;
      checkWritable(out, { mayReplace: !isSample || Boolean(call.flags.force) });
      await writeWhole(out, fill);
      return;
    }
    await fill(async (text) => {
      call.progress.clear();
      if (!(await print(call.io.stdout, text))) throw READER_GONE;
    }).catch((error: unknown) => {
      if (error !== READER_GONE) throw error;
    });
  },
};
