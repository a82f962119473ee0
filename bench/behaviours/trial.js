import { Readable } from "node:stream";
import { newWorld } from "./training.js";

/** Runs one scenario through the library's `behaviours`. What does not apply to it is undefined. */
export async function trial(behaviours, scenario, seed, shape) {
  const world = newWorld(seed, shape);
  const { records, key, onset } = scenario(world);
  const stdin = Readable.from([Buffer.from(records.map((record) => `${JSON.stringify(record)}\n`).join(""))]);
  const listed = (await behaviours({ inputs: ["-"], stdin, spec: "logged" })).behaviours;
  const found = key && listed.slice(0, 3).find(({ phrase }) => phrase.includes(key));
  return {
    world,
    listed,
    listsAny: listed.length > 0,
    hasShortcut: listed.some(({ is_shortcut }) => is_shortcut),
    isFound: key && found !== undefined,
    isDated: key && found?.onset != null && Math.abs(found.onset - onset) <= world.steps / 10,
  };
}
