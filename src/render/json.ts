import { inertJson } from "./inert.js";

export function renderJson(value: unknown): string {
  return `${inertJson(JSON.stringify(value, null, 2))}\n`;
}

export function renderJsonLines(values: readonly unknown[]): string {
  let text = "";
  for (const value of values) text += `${JSON.stringify(value)}\n`;
  return inertJson(text);
}
