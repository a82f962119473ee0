import { parquetHeader, readPage } from "hyparquet/src/column.js";
import { convert } from "hyparquet/src/convert.js";
import { decompressPage } from "hyparquet/src/datapage.js";
import { readRleBitPackedHybrid } from "hyparquet/src/encoding.js";
import { readPlain } from "hyparquet/src/plain.js";
import type { ColumnDecoder, DataReader, DecodedArray, PageHeader } from "hyparquet/src/types.js";

/** Consecutive values of a column, in arrays that may be decoded only when they are asked for. */
export type Batches = Iterable<ArrayLike<unknown>>;

const TEXT_BATCH = 512;

/** The pages that hold the first `count` values of a column that is not nested. */
export function flatPages(reader: DataReader, decoder: ColumnDecoder, count: number): Batches[] {
  const pages: Batches[] = [];
  let dictionary: DecodedArray | undefined;
  for (let rows = 0; rows < count && reader.offset < reader.view.byteLength - 1; ) {
    const header = parquetHeader(reader);
    const { data_page_header: page } = header;
    if (decoder.type === "BYTE_ARRAY" && header.type === "DATA_PAGE" && page?.encoding === "PLAIN") {
      pages.push(plainText(reader, header, page.num_values, decoder));
      rows += page.num_values;
      continue;
    }
    const { data = [] } = readPage(reader, header, decoder, dictionary, 0);
    if (header.type === "DICTIONARY_PAGE") dictionary = convert(data, decoder);
    else {
      pages.push([data]);
      rows += data.length;
    }
  }
  return pages;
}

/** A page can hold a million ids. Decoded a few at a time, they are garbage before the collector has to move them. */
function plainText(chunk: DataReader, header: PageHeader, count: number, decoder: ColumnDecoder): Batches {
  const packed = new Uint8Array(chunk.view.buffer, chunk.view.byteOffset + chunk.offset, header.compressed_page_size);
  chunk.offset += packed.length;
  const page = decompressPage(packed, header.uncompressed_page_size, decoder.codec, decoder.compressors);
  const reader = { view: new DataView(page.buffer, page.byteOffset, page.length), offset: 0 };
  const isPresent = new Uint8Array(count);
  if (decoder.element.repetition_type === "REQUIRED") isPresent.fill(1);
  else readRleBitPackedHybrid(reader, 1, isPresent);
  return (function* (): Batches {
    for (let start = 0; start < count; start += TEXT_BATCH) {
      const marks = isPresent.subarray(start, start + TEXT_BATCH);
      let present = 0;
      for (let index = 0; index < marks.length; index++) present += marks[index]!;
      const values = convert(readPlain(reader, "BYTE_ARRAY", present, undefined), decoder);
      let next = 0;
      yield present === marks.length ? values : Array.from(marks, (mark) => (mark ? values[next++] : null));
    }
  })();
}
