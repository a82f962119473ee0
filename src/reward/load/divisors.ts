import { documentFrom, SourceDocument } from "../../read/documents/document.js";
import { isTable } from "../../read/documents/families.js";
import { asLabel, isObject } from "../../rollout/values.js";
import { type Divisors, FALLBACK_DIVISOR } from "../spec.js";
import { type DivisorsDocument, divisorMapSchema, divisorsSchema } from "./schemas.js";

/** A lookup as `calibrate` writes it, or a bare map of family to divisor. */
export function divisorsIn(document: SourceDocument): Divisors {
  const { value } = document;
  const isLookup = isObject(value) && (isObject(value.divisors) || "version" in value || "fallback" in value);
  const lookup: DivisorsDocument = isLookup
    ? document.validated(divisorsSchema)
    : { divisors: document.validated(divisorMapSchema) };
  // zod passes over this one name.
  const unchecked = Object.getOwnPropertyDescriptor(lookup.divisors, "__proto__");
  if (unchecked && !(Number.isFinite(unchecked.value) && unchecked.value > 0))
    document.refuse([], "the divisor of __proto__ must be above 0.");
  return {
    source: document.file,
    byFamily: new Map(Object.entries(lookup.divisors).map(([family, divisor]) => [asLabel(family), divisor])),
    fallback: lookup.fallback ?? FALLBACK_DIVISOR,
    quantile: lookup.quantile,
    samples: new Map(Object.entries(lookup.samples ?? {})),
    isRecalibrated: lookup.recalibrated ?? false,
  };
}

export async function loadDivisors(given: string | object): Promise<Divisors> {
  if (!isTable(given)) return divisorsIn(documentFrom(given, "divisors"));
  const { readLookupTable } = await import("../../read/documents/lookup-table.js");
  const table = readLookupTable(given, "family", "divisor", "numbers");
  const divisors = Object.fromEntries(Array.from(table, ([family, { value }]) => [family, value]));
  return divisorsIn(new SourceDocument(given, divisors, (path) => table.get(String(path.at(-1)))?.line));
}
