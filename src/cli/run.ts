import { CommanderError } from "commander";
import { oneOf } from "../operations/flag-kinds.js";
import { FLAGS, type Flags } from "../operations/flags.js";
import { identitiesOf, refuseOutputAsInput } from "../read/files.js";
import { inertText } from "../render/inert.js";
import { AuditError, located, messageOf } from "../rollout/errors.js";
import type { CommandDefinition } from "./commands/command.js";
import { COMMANDS } from "./commands/index.js";
import { Invocation } from "./invocation.js";
import { EXIT, type Io, print } from "./io.js";
import { checkWritable } from "./output-file.js";
import { buildProgram, flagsOf, type Given } from "./program.js";
import { formatOfFile } from "./renderers.js";

/** Flags win over the config file, and in maps key by key. */
async function invocationOf(definition: CommandDefinition, args: string[], given: Given, io: Io): Promise<Invocation> {
  const file = given.get("config")?.at(-1);
  const defined = Object.keys(FLAGS.define.parse(given.get("define") ?? [], "define"));
  const config = file === undefined ? undefined : (await import("./config.js")).readConfig(file, defined);
  const isReward = (name: string): boolean => name === "spec" || name === "formula";
  const entries = flagsOf(definition).map((name) => {
    if (isReward(name) && !given.has(name) && [...given.keys()].some(isReward)) return [name, undefined];
    const own = given.has(name) ? FLAGS[name].parse(given.get(name)!, name) : undefined;
    const stored =
      name === "format" && isOthersFormat(config?.flags.format, definition) ? undefined : config?.flags[name];
    return [name, FLAGS[name].kind === "map" && own && stored ? { ...stored, ...(own as object) } : (own ?? stored)];
  });
  const flags: Flags = Object.fromEntries(entries);
  if (flags.format !== undefined) oneOf(flags.format, definition.formats, "format");
  const inputs = args.length === 0 && definition.takes === "inputs" ? (config?.inputs ?? []) : args;
  const call = new Invocation(inputs, flags, io);
  for (const report of flags.report ?? []) {
    formatOfFile(report, definition.formats);
    checkWritable(report, { mayReplace: true });
  }
  if (file !== undefined) refuseOutputAsInput(file, identitiesOf(call.options.outputs));
  return call;
}

/** A config that serves several commands may name a format that only some of them have. */
function isOthersFormat(format: unknown, definition: CommandDefinition): boolean {
  const has = ({ formats }: CommandDefinition): boolean => formats.includes(String(format));
  return !has(definition) && COMMANDS.some(has);
}

function complaintAbout(error: unknown, { env }: Io): string {
  const worded = located(error, { file: (error as NodeJS.ErrnoException | undefined)?.path ?? "output" });
  const known = error instanceof AuditError ? error : worded;
  if (known instanceof AuditError) return inertText(known.message);
  if (env.REWARD_AUDIT_DEBUG && error instanceof Error) return String(error.stack);
  return `reward-audit itself failed: ${inertText(messageOf(error))}. Please report it, with the output under REWARD_AUDIT_DEBUG=1.`;
}

/** Runs one command line, and returns its exit code once the output has been flushed. */
export async function run(argv: readonly string[], io: Io): Promise<number> {
  // A failed write is reported to whoever made it.
  for (const output of [io.stdout, io.stderr]) output.on("error", () => {});
  let code: number = EXIT.done;
  const program = buildProgram(io, async (definition, args, given) => {
    const call = await invocationOf(definition, args, given, io);
    await definition.run(call).finally(() => call.progress.clear());
    code = call.exitCode;
  });
  try {
    await program.parseAsync(argv, { from: "user" });
    return code;
  } catch (error) {
    if (error instanceof CommanderError) return error.exitCode === 0 ? EXIT.done : EXIT.badInput;
    io.stderr.write(`error: ${complaintAbout(error, io)}\n`);
    return EXIT.badInput;
  } finally {
    await Promise.allSettled([io.stdout, io.stderr].map((output) => print(output, "")));
  }
}
