import type { AsyncBuffer, RowGroup, SchemaTree } from "hyparquet";
import { assembleColumn } from "hyparquet/src/assemble.js";
import { readColumn } from "hyparquet/src/column.js";
import { DEFAULT_PARSERS } from "hyparquet/src/convert.js";
import { getTreePath, isFlatColumn } from "hyparquet/src/schema.js";
import { flatten } from "hyparquet/src/utils.js";
import { compressors } from "hyparquet-compressors";

export interface ParquetFile extends AsyncBuffer {
  slice(start: number, end?: number): ArrayBuffer;
}

/** At least the first `count` values of a top-level column. hyparquet's own readers wrap these steps in promises, which no time limit can stop. */
export function columnValues(
  file: ParquetFile,
  schema: SchemaTree,
  column: SchemaTree,
  group: RowGroup,
  count: number,
): ArrayLike<unknown> {
  const rows = { groupStart: 0, groupRows: Number(group.num_rows), selectStart: 0, selectEnd: count };
  const leaves = group.columns.flatMap(({ meta_data: chunk }) => {
    if (chunk?.path_in_schema[0] !== column.element.name) return [];
    const start = Number(chunk.dictionary_page_offset || chunk.data_page_offset);
    const view = new DataView(file.slice(start, start + Number(chunk.total_compressed_size)));
    const schemaPath = getTreePath(schema, chunk.path_in_schema);
    const decoder = {
      ...chunk,
      pathInSchema: chunk.path_in_schema,
      element: schemaPath.at(-1)!.element,
      schemaPath,
      parsers: DEFAULT_PARSERS,
      compressors,
    };
    return [[chunk.path_in_schema.join("."), readColumn({ view, offset: 0 }, rows, decoder)] as const];
  });
  const isWhole =
    leaves.length > 0 &&
    leaves.every(([, { data, numRows }]) => (numRows ?? data.reduce((sum, page) => sum + page.length, 0)) >= count);
  if (!isWhole) throw new Error(`rows of ${column.element.name} are missing`);
  return isFlatColumn([schema, column])
    ? flatten(leaves[0]![1].data)
    : assembleColumn(column, new Map(leaves), DEFAULT_PARSERS, 0, count);
}
