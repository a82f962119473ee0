import { dirname, isAbsolute, join } from "node:path";
import { SourceDocument } from "../../read/documents/document.js";

/** A path that a document names starts from that document's folder. */
export function pathBeside(document: SourceDocument, path: string): string {
  return isAbsolute(path) ? path : join(dirname(document.file), path);
}

/** The value itself or, if it is a path, the document there. Adds what it opens to `opened`. */
export function inlineOrFile(document: SourceDocument, opened: string[]): SourceDocument {
  if (typeof document.value !== "string") return document;
  const file = pathBeside(document, document.value);
  opened.push(file);
  return SourceDocument.read(file);
}
