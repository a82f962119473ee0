import { parse, TomlError } from "smol-toml";
import { AuditError } from "../../rollout/errors.js";
import { readText } from "../files.js";
import { SourceDocument } from "./document.js";

export function readToml(file: string): SourceDocument {
  const text = readText(file);
  // The parser keeps no positions, so a key's line is the first that mentions it.
  const lineOf = (path: readonly PropertyKey[]): number =>
    Math.max(1, text.split("\n").findIndex((line) => line.includes(String(path.at(-1)))) + 1);
  try {
    return new SourceDocument(file, parse(text), lineOf);
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    throw new AuditError(`${error.message.split("\n")[0]}. Correct it.`, { file, line: error.line });
  }
}
