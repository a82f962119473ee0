import { pipeline, Readable } from "node:stream";
import { createGunzip } from "node:zlib";
import { AuditError, messageOf } from "../../rollout/errors.js";
import { CHUNK_BYTES } from "./bytes.js";

type Chunks = AsyncIterable<Uint8Array>;

export function damaged(kind: string, error: unknown): AuditError {
  if (error instanceof AuditError) return error;
  return new AuditError(`this ${kind} file is cut short or damaged (${messageOf(error)}). Copy or write it again.`);
}

export async function* gunzip(chunks: Chunks): Chunks {
  try {
    yield* pipeline(Readable.from(chunks), createGunzip({ chunkSize: 4 * CHUNK_BYTES }), () => {});
  } catch (error) {
    throw damaged("gzip", error);
  }
}

// Four bytes of zstd can stand for 128 KiB, so small pushes are what bounds the memory.
const ZSTD_PUSH_BYTES = 1024;

const LARGEST_WINDOW = 128 * 2 ** 20;

/** The decoder would set aside, and copy for each block, whatever the frame asks for. zstd itself has this limit. */
function refuseLargeWindow(start: Uint8Array): void {
  const [magic, , , , flags = 0, window = 0] = start;
  const statesWindow = magic === 0x28 && (flags & 0x20) === 0;
  if (statesWindow && 2 ** (10 + (window >> 3)) > LARGEST_WINDOW) {
    throw new AuditError(
      "this zstd file is damaged, or needs a window over 128 MiB. Unpack it with `zstd -d --long=31`.",
    );
  }
}

export async function* unzstd(chunks: Chunks): Chunks {
  const { Decompress } = await import("fzstd");
  const blocks: Uint8Array[] = [];
  const decoder = new Decompress((block) => blocks.push(block));
  let isFirst = true;
  try {
    for await (const chunk of chunks) {
      if (isFirst) refuseLargeWindow(chunk);
      isFirst = false;
      for (let start = 0; start < chunk.length; start += ZSTD_PUSH_BYTES) {
        decoder.push(chunk.subarray(start, start + ZSTD_PUSH_BYTES));
        if (blocks.length > 0) yield* blocks.splice(0);
      }
    }
    decoder.push(new Uint8Array(0), true);
    yield* blocks;
  } catch (error) {
    throw damaged("zstd", error);
  }
}
