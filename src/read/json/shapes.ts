import { type Fields, LINE } from "../../rollout/selection.js";
import { Token } from "./protocol.js";

type Members = Record<string | symbol, unknown>;

/** What a shape needs of the tape. */
interface Cells {
  at: number;
  cell(): number;
  line(): number;
  /** Undefined at the end of the object. */
  key(): string | undefined;
  value(): unknown;
}

export interface Shape {
  /** Builds one object from the tape. */
  build: (tape: Cells) => object;
}

/** Code that sees more than four hidden classes at one place is slow. */
const MAX_NARROW_LITERALS = 3;

const shapes = new WeakMap<Fields, Shape>();

export function shapeOf(fields: Fields): Shape {
  const shape = shapes.get(fields) ?? (fields.others === false ? fixedShape(fields) : { build: openShape(fields) });
  shapes.set(fields, shape);
  return shape;
}

/** A log has few of the keys that are looked for, so its objects get only those that have turned up so far. */
function fixedShape({ named, withLine }: Fields): Shape {
  const keys = [...named.keys()];
  const seen = new Set(keys.filter((key) => key in Object.prototype));
  let literals = 0;
  const widen = (tape: Cells): object => {
    const start = tape.at;
    if (withLine) tape.line();
    for (let key = tape.cell(); key !== Token.End; key = tape.cell()) {
      seen.add(keys[key - 1]!);
      tape.value();
    }
    const isNarrow = ++literals <= MAX_NARROW_LITERALS;
    const members = [...keys.entries()].filter(([, key]) => !isNarrow || seen.has(key));
    shape.build = literalBuilder(members, withLine, widen);
    tape.at = start;
    return shape.build(tape);
  };
  const shape = { build: widen };
  return shape;
}

/**
 * Generates a function that ends in an object literal, which V8 builds several times faster than it sets keys that
 * vary. Only the selection's keys enter the code, as quoted strings.
 */
function literalBuilder(members: [number, string][], withLine: boolean, widen: Shape["build"]): Shape["build"] {
  // Written without brackets, "__proto__" would set the prototype.
  const nameOf = (key: string): string => (key === "__proto__" ? '["__proto__"]' : JSON.stringify(key));
  const literal = members.map(([index, key]) => `${nameOf(key)}: value${index},`).join(" ");
  const code = `return function build(tape) {
    const start = tape.at;
    ${withLine ? "const line = tape.line();" : ""}
    ${members.map(([index]) => `let value${index};`).join(" ")}
    for (;;) {
      const key = tape.cell();
      if (key === ${Token.End}) return { ${literal} ${withLine ? "[LINE]: line" : ""} };
      const value = tape.value();
      switch (key) {
        ${members.map(([index]) => `case ${index + 1}: value${index} = value; break;`).join("\n")}
        default: tape.at = start; return widen(tape);
      }
    }
  }`;
  return new Function("LINE", "widen", code)(LINE, widen);
}

/** Keeps the keys in the order of the text. */
function openShape({ named, withLine }: Fields): Shape["build"] {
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
