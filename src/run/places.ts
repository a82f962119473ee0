import { placeName } from "../rollout/errors.js";
import type { RolloutColumns } from "./rollout-columns.js";

export function placeOf({ file, line }: RolloutColumns, row: number): { file: string; line: number } {
  return { file: file.at(row), line: line.at(row) };
}

export function idOf(columns: RolloutColumns, row: number): string {
  return columns.id.at(row) || placeName(placeOf(columns, row));
}
