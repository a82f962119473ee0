// Keeps equal elements of an array once, with their count. Elements are equal if their cells on the tape are.
import { TALLY_SLOTS, Token, TokenBits } from "../protocol";
import { rewind, skipCells, tape, write } from "./tape";

const SPREAD: u32 = 0x85ebca6b;
const MAX_PROBES: u32 = 3;

// @inline
export function startTally(): void {
  write(Token.Tally);
  for (let slot: usize = 0; slot < <usize>TALLY_SLOTS; slot += 4) v128.store(tape + 4 * slot, i32x4.splat(0));
  skipCells(TALLY_SLOTS);
}

/** `element` is the address of the count before the element that was written last. */
// @inline
export function tallyElement(header: usize, element: usize): void {
  const length = tape - element;
  let hash: u32 = 0;
  for (let at: usize = 4; at < length; at += 4) hash = (hash + load<u32>(element + at)) * SPREAD;
  let slot: usize = 0;
  for (let probe: u32 = 0; probe < MAX_PROBES; probe++) {
    slot = header + 4 + 4 * (((hash >> 28) + probe) % <u32>TALLY_SLOTS);
    const earlier = load<usize>(slot);
    if (!earlier) break;
    // No value's cells begin with those of another, so the earlier one needs no length.
    let same: usize = 4;
    while (same < length && load<u32>(earlier + same) === load<u32>(element + same)) same += 4;
    if (same === length) {
      store<i32>(earlier, load<i32>(earlier) + 1);
      rewind(element);
      return;
    }
  }
  // An element that loses its slot is only kept once more.
  store<usize>(slot, element);
  store<i32>(header, load<i32>(header) + (1 << TokenBits.PayloadShift));
}
