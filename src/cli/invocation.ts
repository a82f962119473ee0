import { existsSync } from "node:fs";
import { type Flags, OPTION_OF } from "../operations/flags.js";
import type { AuditOptions } from "../operations/options.js";
import { identityOf, identityOfStream, refuseOutputAsInput } from "../read/files.js";
import { inertText } from "../render/inert.js";
import { AuditError } from "../rollout/errors.js";
import { EXIT, fileBehind, type Io, print, usesColour } from "./io.js";
import { writePieces } from "./output-file.js";
import { ProgressLine } from "./progress.js";
import { formatOfFile, piecesOf, type Renderers, type RenderOptions } from "./renderers.js";

interface TextRule<Result> {
  readonly withoutText?: (result: Result) => Result;
  readonly shownIn?: readonly string[];
}

/** One run of one command: its arguments, and the ways to answer. */
export class Invocation {
  readonly args: readonly string[];
  readonly flags: Flags;
  readonly io: Io;
  readonly progress: ProgressLine;
  exitCode: number = EXIT.done;

  constructor(args: readonly string[], flags: Flags, io: Io) {
    this.args = args;
    this.flags = flags;
    this.io = io;
    this.progress = new ProgressLine(io);
  }

  warn(message: string): void {
    this.progress.clear();
    this.io.stderr.write(`warning: ${inertText(message)}\n`);
  }

  /** The flags as the library's options, but for the spec. */
  get options(): AuditOptions {
    const { flags } = this;
    const general = (flags.divisors ?? []).filter((given) => !isOwnLookup(given));
    if (general.length > 1) throw new AuditError("--divisors is given twice. Keep one, or in compare write SPEC=FILE.");
    const stdout = fileBehind(this.io.stdout);
    const given = [...OPTION_OF].flatMap(([name, option]) =>
      flags[name] === undefined ? [] : [[option, flags[name]]],
    );
    return {
      ...Object.fromEntries(given),
      inputs: this.args,
      ...(flags["no-behaviours"] && { behaviours: false }),
      divisors: general[0],
      outputs: [
        ...(flags.out === undefined ? [] : [flags.out]),
        ...(flags.report ?? []),
        ...(stdout === undefined ? [] : [`/dev/fd/${stdout}`]),
      ],
      // A getter: touching standard input costs time, and can disturb a terminal.
      stdin: { [Symbol.asyncIterator]: () => this.standardInput()[Symbol.asyncIterator]() },
      onWarning: (message) => this.warn(message),
      onProgress: (progress) => this.progress.update(progress),
    };
  }

  get divisorsBySpec(): Record<string, string> {
    return Object.fromEntries((this.flags.divisors ?? []).filter(isOwnLookup).map((given) => given.split(/=(.*)/s, 2)));
  }

  /** For commands that take one spec. The library says what to do if there is none. */
  withSpec(named?: string): AuditOptions {
    const spec = named ?? this.sole("spec") ?? "";
    const { options, divisorsBySpec } = this;
    const isMeantForOthers =
      Object.keys(divisorsBySpec).length > 0 && !Object.hasOwn(divisorsBySpec, spec) && options.divisors === undefined;
    if (isMeantForOthers)
      throw new AuditError("--divisors SPEC=FILE names no spec of this command. Write --divisors FILE.");
    return {
      ...options,
      spec,
      formula: named === undefined ? this.sole("formula") : undefined,
      divisors: Object.hasOwn(divisorsBySpec, spec) ? divisorsBySpec[spec] : options.divisors,
    };
  }

  /** For commands that work without a spec too. One that then uses a `standard` spec takes that spec's own lookup. */
  withOptionalSpec(standard?: string): AuditOptions {
    if (this.flags.spec || this.flags.formula) return this.withSpec();
    return standard === undefined ? this.options : { ...this.withSpec(standard), spec: undefined };
  }

  /**
   * Prints the result in the chosen format, and saves it in those of `--report`. Unless `--show-text` is given, files
   * get it `withoutText`, and so does what is printed in any format but those that it is `shownIn`.
   */
  async answer<Result>(
    result: Result,
    renderers: Renderers<Result>,
    { withoutText, shownIn = ["table"], ...extra }: Partial<RenderOptions> & TextRule<Result> = {},
  ): Promise<void> {
    const { flags, io } = this;
    const options = { colour: usesColour(io), verbose: flags.verbose, ...extra };
    const saved = withoutText && !flags["show-text"] ? withoutText(result) : result;
    const format = flags.format ?? Object.keys(renderers)[0]!;
    for (const file of flags.report ?? []) {
      const text = await renderers[formatOfFile(file, Object.keys(renderers))]!(saved, { ...options, colour: false });
      await writePieces(file, piecesOf(text));
    }
    const text = await renderers[format]!(shownIn.includes(format) ? result : saved, options);
    await this.print(piecesOf(text));
  }

  async print(pieces: Iterable<string>): Promise<void> {
    this.progress.clear();
    for (const piece of pieces) if (!(await print(this.io.stdout, piece))) return;
  }

  private standardInput(): Io["stdin"] {
    const { stdin } = this.io;
    const source = identityOfStream(stdin);
    const file = source && this.options.outputs?.find((path) => identityOf(path) === source);
    if (file) refuseOutputAsInput(file, [source]);
    return stdin;
  }

  private sole(flag: "spec" | "formula"): string | undefined {
    const given = this.flags[flag] ?? [];
    if (given.length > 1)
      throw new AuditError(`this command takes one --${flag}. \`reward-audit compare\` takes several.`);
    return given[0];
  }
}

function isOwnLookup(given: string): boolean {
  return given.includes("=") && !existsSync(given);
}
