import type { JsonObject } from "../rollout/values.js";

/** A key, and how its value is had from the input. */
export type Member<Input> = readonly [key: string, valueIn: (input: Input) => unknown];

export function objectBuilder<Input>(members: readonly Member<Input>[]): (input: Input) => JsonObject {
  // Copies of one object share its hidden class, and in them even "__proto__" is a plain key.
  const blank: JsonObject = Object.fromEntries(members.map(([key]) => [key, undefined]));
  return (input) => {
    const object = { ...blank };
    for (let index = 0; index < members.length; index++) {
      const member = members[index]!;
      object[member[0]] = member[1](input);
    }
    return object;
  };
}
