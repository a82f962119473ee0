// Arrays whose order does not matter. Without their names, the checks of a report differ in little but their status.
import { BagEntry } from "../protocol";
import { matchingBytes } from "./source";
import { rewindTo, tape, write } from "./tape";

const MOST_COMPARED = 4;
const LONGEST_COMPARED: usize = 32;

// @inline
export function openEntry(): void {
  write(1);
  write(0);
}

/** Takes the newest element back if one of the first few has the same cells, and counts it there. */
// @inline
export function closeEntry(first: usize, newest: usize): void {
  const length = tape - newest - BagEntry.Size;
  store<usize>(newest, length, BagEntry.Length);
  if (length > LONGEST_COMPARED) return;
  let entry = first;
  for (let compared = 0; compared < MOST_COMPARED && entry < newest; compared++) {
    // The cells say where a value ends, so one that starts with the whole of another is no longer.
    if (matchingBytes(entry + BagEntry.Size, newest + BagEntry.Size) >= length) {
      store<u32>(entry, load<u32>(entry, BagEntry.Copies) + 1, BagEntry.Copies);
      rewindTo(newest);
      return;
    }
    entry += BagEntry.Size + load<usize>(entry, BagEntry.Length);
  }
}
