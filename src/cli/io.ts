import type { Writable } from "node:stream";

type Output = Writable & { readonly isTTY?: boolean };

/** What a run takes from its process, so that a test can hand in its own. */
export interface Io {
  readonly stdin: AsyncIterable<Uint8Array>;
  readonly stdout: Output;
  readonly stderr: Output;
  readonly env: Readonly<Record<string, string | undefined>>;
}

export const EXIT = { done: 0, failed: 1, badInput: 2, inconclusive: 3 } as const;

/** Resolves to false if the reader has gone, as `head` does. */
export function print(output: Output, text: string): Promise<boolean> {
  return new Promise((resolve, reject) => {
    output.write(text, (error?: NodeJS.ErrnoException | null) => {
      if (error && error.code !== "EPIPE" && error.code !== "ERR_STREAM_DESTROYED") reject(error);
      else resolve(!error);
    });
  });
}

export function usesColour({ stdout, env }: Io): boolean {
  if (env.NO_COLOR) return false;
  return env.FORCE_COLOR ? env.FORCE_COLOR !== "0" : Boolean(stdout.isTTY) && env.TERM !== "dumb";
}
