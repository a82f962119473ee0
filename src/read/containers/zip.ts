import { createWriteStream, mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { buffer } from "node:stream/consumers";
import { pipeline } from "node:stream/promises";
import { crc32 } from "node:zlib";
import yauzl, { type Entry, type ZipFile } from "yauzl";
import { AuditError } from "../../rollout/errors.js";
import { MAX_DOCUMENT_BYTES } from "../json/limits.js";
import { damaged, unzstd } from "./compression.js";

const ZSTD_METHOD = 93;
const MAX_UNPACKED_BYTES = 16 * 2 ** 30;

export class Zip {
  private readonly file: ZipFile;
  /** Of entries with one name, the last. */
  private readonly entries: Map<string, Entry>;

  private constructor(file: ZipFile, entries: Map<string, Entry>) {
    this.file = file;
    this.entries = entries;
  }

  static async open(path: string): Promise<Zip> {
    let file: ZipFile | undefined;
    try {
      file = await yauzl.openPromise(path, { lazyEntries: true, autoClose: false });
      const entries = new Map<string, Entry>();
      for await (const entry of file.eachEntry()) if (!entry.fileName.endsWith("/")) entries.set(entry.fileName, entry);
      return new Zip(file, entries);
    } catch (error) {
      file?.close();
      throw damaged("zip", error);
    }
  }

  get names(): string[] {
    return [...this.entries.keys()];
  }

  read(name: string): Promise<Buffer> {
    return buffer(this.chunks(name));
  }

  async unpackInto(folder: string): Promise<void> {
    const total = [...this.entries.values()].reduce((sum, entry) => sum + entry.uncompressedSize, 0);
    if (total > MAX_UNPACKED_BYTES) throw new AuditError("it unpacks to over 16 GiB. Unpack it and give the folder.");
    // yauzl has already refused names that are absolute or hold "..".
    for (const name of this.names.filter((entry) => !entry.startsWith("__MACOSX/"))) {
      if (name.includes("\0")) throw damaged("zip", "an entry has no usable name");
      mkdirSync(dirname(join(folder, name)), { recursive: true });
      await pipeline(this.chunks(name), createWriteStream(join(folder, name)));
    }
  }

  close(): void {
    this.file.close();
  }

  private async *chunks(name: string): AsyncGenerator<Uint8Array> {
    const entry = this.entries.get(name)!;
    if (entry.uncompressedSize > MAX_DOCUMENT_BYTES) {
      throw new AuditError(`the entry ${name} is over the limit of 1 GiB. Unpack the archive and give the folder.`);
    }
    try {
      const isZstd = entry.compressionMethod === ZSTD_METHOD;
      const stream = await this.file.openReadStreamPromise(entry, isZstd ? { decodeFileData: false } : {});
      let size = 0;
      let checksum = 0;
      for await (const chunk of isZstd ? unzstd(stream) : stream) {
        size += chunk.length;
        if (size > entry.uncompressedSize) break;
        if (chunk.length > 0) checksum = crc32(chunk, checksum);
        yield chunk;
      }
      if (size !== entry.uncompressedSize || checksum !== entry.crc32) throw new Error(`${name} fails its checksum`);
    } catch (error) {
      throw damaged("zip", error);
    }
  }
}
