// pandas and pyarrow compress Feather files with LZ4 frames. Our other libraries decode only its bare blocks.
// https://github.com/lz4/lz4/blob/dev/doc/lz4_Frame_format.md

const MAGIC = 0x184d2204;
const [HAS_DICTIONARY, HAS_SIZE, HAS_BLOCK_CHECKSUMS] = [0x01, 0x08, 0x10];
const IS_STORED = 2 ** 31;
const SHORTEST_MATCH = 4;

/** Returns where the output ends. A match may reach back into earlier blocks. */
function decodeBlock(block: Buffer, output: Uint8Array, start: number): number {
  let [at, end] = [0, start];
  const lengthFrom = (nibble: number): number => {
    let length = nibble;
    for (let more = nibble === 15 ? 255 : 0; more === 255; length += more) more = block.readUInt8(at++);
    return length;
  };
  for (;;) {
    const token = block.readUInt8(at++);
    const literals = lengthFrom(token >> 4);
    output.set(block.subarray(at, at + literals), end);
    at += literals;
    end += literals;
    if (at === block.length) return end;
    const distance = block.readUInt16LE(at);
    at += 2;
    const matchEnd = end + lengthFrom(token & 15) + SHORTEST_MATCH;
    if (distance === 0 || distance > end || matchEnd > output.length) throw new Error("an LZ4 match is out of bounds");
    for (; end < matchEnd; end++) output[end] = output[end - distance]!;
  }
}

export function decodeLz4Frame(bytes: Uint8Array): Uint8Array {
  const frame = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  if (frame.readUInt32LE(0) !== MAGIC) throw new Error("an LZ4 frame lacks its marker");
  const flags = frame.readUInt8(4);
  const blockBytes = 2 ** (8 + 2 * ((frame.readUInt8(5) >> 4) & 7));
  let at = 7 + (flags & HAS_SIZE ? 8 : 0) + (flags & HAS_DICTIONARY ? 4 : 0);
  const blocks: { data: Buffer; isStored: boolean }[] = [];
  for (let header = frame.readUInt32LE(at); header !== 0; header = frame.readUInt32LE(at)) {
    const end = at + 4 + (header % IS_STORED);
    blocks.push({ data: frame.subarray(at + 4, end), isStored: header >= IS_STORED });
    at = end + (flags & HAS_BLOCK_CHECKSUMS ? 4 : 0);
  }
  const output = new Uint8Array(blocks.length * blockBytes);
  let end = 0;
  for (const { data, isStored } of blocks) {
    if (isStored) output.set(data, end);
    end = isStored ? end + data.length : decodeBlock(data, output, end);
  }
  return output.subarray(0, end);
}
