import type { JsonObject } from "../rollout/values.js";

/** A key, and how its value is had from the input. */
export type Member<Input> = readonly [key: string, valueIn: (input: Input) => unknown];

/**
 * The members of an object literal, as source code. Objects made by one literal share a hidden class,
 * which makes them several times faster to build, and faster to read. Keys enter the code only as quoted strings.
 */
export function membersCode(keys: readonly string[], valueCode: (index: number) => string): string {
  // Written without brackets, "__proto__" would set the prototype.
  const names = keys.map((key) => (key === "__proto__" ? '["__proto__"]' : JSON.stringify(key)));
  return names.map((name, index) => `${name}: ${valueCode(index)},`).join(" ");
}

function namesCode(members: readonly unknown[]): string {
  return members.map((_, index) => `const value${index} = members[${index}][1];`).join(" ");
}

export function objectBuilder<Input>(members: readonly Member<Input>[]): (input: Input) => JsonObject {
  const keys = members.map(([key]) => key);
  const code = `${namesCode(members)}
    return function build(input) { return { ${membersCode(keys, (index) => `value${index}(input)`)} }; }`;
  return new Function("members", code)(members);
}
