import { type Fields, LINE } from "../../rollout/selection.js";
import { membersCode } from "../object-literal.js";
import { Token } from "./protocol.js";

type Members = Record<string | symbol, unknown>;

/** What a shape needs of the tape. */
interface Cells {
  cell(): number;
  line(): number;
  /** Undefined at the end of the object. */
  key(): string | undefined;
  value(): unknown;
}

/** Builds one object from the tape. */
export type Shape = (tape: Cells) => object;

const shapes = new WeakMap<Fields, Shape>();

export function shapeOf(fields: Fields): Shape {
  const shape = shapes.get(fields) ?? (fields.others === false ? fixedShape(fields) : openShape(fields));
  shapes.set(fields, shape);
  return shape;
}

/** Generates a function that ends in an object literal. Only the selection's keys enter the code. */
function fixedShape({ named, withLine }: Fields): Shape {
  const keys = [...named.keys()];
  const members = membersCode(keys, (index) => `value${index}`);
  const code = `return function build(tape) {
    ${withLine ? "const line = tape.line();" : ""}
    ${keys.map((_, index) => `let value${index};`).join(" ")}
    for (;;) {
      const key = tape.cell();
      if (key === ${Token.End}) return { ${members} ${withLine ? "[LINE]: line" : ""} };
      const value = tape.value();
      switch (key) {
        ${keys.map((_, index) => `case ${index + 1}: value${index} = value; break;`).join("\n")}
      }
    }
  }`;
  return new Function("LINE", code)(LINE);
}

/** Keeps the keys in the order of the text. */
function openShape({ named, withLine }: Fields): Shape {
  const inherited = [...named.keys()].filter((key) => key in Object.prototype);
  return (tape) => {
    const object: Members = {};
    if (withLine) object[LINE] = tape.line();
    for (let key = tape.key(); key !== undefined; key = tape.key()) {
      const value = tape.value();
      // A value that is dropped still overrides an earlier one under the same key.
      if (value === undefined) delete object[key];
      else if (key === "__proto__") define(object, key, value);
      else object[key] = value;
    }
    for (const key of inherited) if (!Object.hasOwn(object, key)) define(object, key, undefined);
    return object;
  };
}

function define(object: Members, key: string, value: unknown): void {
  Object.defineProperty(object, key, { value, writable: true, enumerable: true, configurable: true });
}
