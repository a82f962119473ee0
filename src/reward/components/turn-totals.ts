import { type JsonObject, numberIn, objectsIn } from "../../rollout/values.js";

/** The sum of a field over the turns; undefined if none has it. */
export function totalOverTurns(record: JsonObject, field: string, whenAbsent?: number): number | undefined {
  let total: number | undefined;
  for (const turn of objectsIn(record.turns)) {
    const value = numberIn(turn[field], field) ?? whenAbsent;
    if (value !== undefined) total = (total ?? 0) + value;
  }
  return total;
}
