import { type Fields, LINE } from "../../rollout/selection.js";
import { Token, TokenBits } from "./protocol.js";

type Members = Record<string | symbol, unknown>;

/** What a shape needs of the tape. */
interface Cells {
  at: number;
  cell(): number;
  line(): number;
  /** For a key that does not go by its number. */
  key(token: number): string;
  value(): unknown;
}

export interface Shape {
  /** Builds one object from the tape. */
  build: (tape: Cells) => object;
}

/** Code that sees more than four hidden classes at one place is slow. */
const MAX_NARROW_LITERALS = 3;

const shapes = new WeakMap<Fields, Shape>();

/** Otherwise the named keys come first, and the tape gives them by number. */
export function keepsOrder({ named, others }: Fields): boolean {
  return others !== false && (others !== "scalar" || named.size === 0);
}

export function keyToken(position: number): number {
  return Token.Integer | (position << TokenBits.PayloadShift);
}

const isNumbered = (token: number): boolean => (token & TokenBits.KindMask) === Token.Integer;

export function shapeOf(fields: Fields): Shape {
  const shape = shapes.get(fields) ?? (keepsOrder(fields) ? { build: openShape(fields) } : fixedShape(fields));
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
      if (isNumbered(key)) seen.add(keys[key >> TokenBits.PayloadShift]!);
      else tape.key(key);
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
    let others, ${members.map(([index]) => `value${index},`).join(" ")} key;
    while ((key = tape.cell()) !== ${Token.End}) {
      if ((key & ${TokenBits.KindMask}) !== ${Token.Integer}) { (others ??= []).push(tape.key(key), tape.value()); continue; }
      const value = tape.value();
      switch (key >> ${TokenBits.PayloadShift}) {
        ${members.map(([index]) => `case ${index}: value${index} = value; break;`).join("\n")}
        default: tape.at = start; return widen(tape);
      }
    }
    const object = { ${literal} ${withLine ? "[LINE]: line" : ""} };
    for (let at = 0; others && at < others.length; at += 2) set(object, others[at], others[at + 1]);
    return object;
  }`;
  return new Function("LINE", "widen", "set", code)(LINE, widen, set);
}

/** Keeps the keys in the order of the text. */
function openShape({ named, withLine }: Fields): Shape["build"] {
  const inherited = [...named.keys()].filter((key) => key in Object.prototype);
  return (tape) => {
    const object: Members = {};
    if (withLine) object[LINE] = tape.line();
    for (let key = tape.cell(); key !== Token.End; key = tape.cell()) set(object, tape.key(key), tape.value());
    for (const key of inherited) if (!Object.hasOwn(object, key)) define(object, key, undefined);
    return object;
  };
}

function set(object: Members, key: string, value: unknown): void {
  // A value that is dropped still overrides an earlier one under the same key.
  if (value === undefined) delete object[key];
  else if (key === "__proto__") define(object, key, value);
  else object[key] = value;
}

function define(object: Members, key: string, value: unknown): void {
  Object.defineProperty(object, key, { value, writable: true, enumerable: true, configurable: true });
}
