export type JsonProblemKind = "syntax" | "encoding" | "depth" | "size";

/** Why a text cannot be read. The message never quotes more than one character of it. */
export class JsonProblem extends Error {
  override readonly name = "JsonProblem";
  readonly kind: JsonProblemKind;
  /** Where the fault is, counting from 1. */
  readonly line: number;

  constructor(kind: JsonProblemKind, message: string, line: number) {
    super(message);
    this.kind = kind;
    this.line = line;
  }
}
