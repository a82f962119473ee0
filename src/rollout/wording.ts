import { closest, distance } from "fastest-levenshtein";

// Not toLocaleString: loading the locale data costs a tenth of a small run.
export function integer(value: number): string {
  return String(value).replace(/\B(?=(\d{3})+$)/g, ",");
}

export function counted(count: number, one: string, many = `${one}s`): string {
  return `${integer(count)} ${count === 1 ? one : many}`;
}

/** Never rounds a share to 0% or 100% unless it is exactly that. */
export function percent(share: number): string {
  if (share > 1e-12 && share < 0.0005) return "<0.1%";
  if (share < 1 - 1e-12 && share >= 0.9995) return ">99.9%";
  return `${Number((share * 100).toFixed(1)).toFixed(1)}%`;
}

/** Three decimals, or more where they would hide the number. */
export function decimal(value: number): string {
  const size = Math.abs(value);
  if (size < 1e-9) return "0.000";
  return size < 0.001 || size >= 1e9 ? value.toExponential(2) : Number(value.toPrecision(13)).toFixed(3);
}

/** As short as the number allows: for weights, divisors and limits. */
export function plain(value: number): string {
  return String(Number(value.toPrecision(Math.abs(value) >= 1e5 ? 15 : 6)));
}

export function clipped(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length - 1).replace(/[\ud800-\udbff]$/, "")}…` : text;
}

export function quoted(value: unknown): string {
  return clipped(typeof value === "number" ? String(value) : (JSON.stringify(value) ?? "nothing"), 60);
}

export function listed(names: Iterable<string>, most = 12): string {
  const all = [...names];
  const shown = all.slice(0, most).map((name) => clipped(name, 80));
  return all.length > most ? `${shown.join(", ")} and ${all.length - most} more` : shown.join(", ") || "none";
}

/** A sentence and a space, or nothing if no name is close. */
export function didYouMean(name: string, valid: Iterable<string>): string {
  const names = [...valid];
  if (names.length === 0) return "";
  const lowerCased = names.map((other) => other.toLowerCase());
  const guess = names[lowerCased.indexOf(closest(name.toLowerCase(), lowerCased))]!;
  const isNear = distance(name.toLowerCase(), guess.toLowerCase()) <= Math.max(2, 0.6 * guess.length);
  return isNear ? `Did you mean "${guess}"? ` : "";
}

/** The end of a message about a name that does not exist. */
export function nearest(name: string, valid: Iterable<string>): string {
  const names = [...valid];
  return names.length === 0 ? "" : `${didYouMean(name, names)}Valid: ${listed(names, 40)}.`;
}
