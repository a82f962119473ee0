// A 64-bit hash of long texts, built from the round and the final mix of XXH64, after a faster pass over whole blocks.
import { firstBytes } from "./table";

const PRIME_1: u64 = (u64(0x9e3779b1) << 32) | 0x85ebca87;
const PRIME_2: u64 = (u64(0xc2b2ae3d) << 32) | 0x27d4eb4f;
const PRIME_3: u64 = (u64(0x165667b1) << 32) | 0x9e3779f9;

export function hashText(start: usize, end: usize): u64 {
  let hash = PRIME_3 + u64(end - start) * PRIME_1;
  let at = start;
  if (end - start >= 64) {
    // Sixteen lanes, so that no multiplication waits for the one before. The last block overlaps its neighbour.
    const last = end - 64;
    let a = multiplied(i32x4(1, 2, 3, 4), v128.load(last));
    let b = multiplied(i32x4(1, 2, 3, 4), v128.load(last, 16));
    let c = multiplied(i32x4(1, 2, 3, 4), v128.load(last, 32));
    let d = multiplied(i32x4(1, 2, 3, 4), v128.load(last, 48));
    for (; at < last; at += 64) {
      a = laneRound(a, v128.load(at));
      b = laneRound(b, v128.load(at, 16));
      c = laneRound(c, v128.load(at, 32));
      d = laneRound(d, v128.load(at, 48));
    }
    hash = round(withLanes(withLanes(hash, a), b), withLanes(withLanes(PRIME_1, c), d));
  } else {
    for (; end - at >= 8; at += 8) hash = round(hash, load<u64>(at));
    hash = round(hash, firstBytes(load<u64>(at), end - at));
  }
  hash = (hash ^ (hash >> 33)) * PRIME_2;
  hash = (hash ^ (hash >> 29)) * PRIME_3;
  return hash ^ (hash >> 32);
}

// @inline
function round(hash: u64, bytes: u64): u64 {
  return rotl(hash + bytes * PRIME_2, 31) * PRIME_1;
}

/** One to one, so that texts which differ in one word never collide. The bytes go in while the shift is under way. */
// @inline
function laneRound(lanes: v128, bytes: v128): v128 {
  return multiplied(v128.xor(lanes, bytes), i32x4.shr_u(lanes, 15));
}

// @inline
function multiplied(a: v128, b: v128): v128 {
  return i32x4.mul(v128.xor(a, b), i32x4.splat(<i32>(PRIME_1 >> 32)));
}

// @inline
function withLanes(hash: u64, lanes: v128): u64 {
  const mixed = v128.xor(lanes, i32x4.shr_u(lanes, 15));
  return round(round(hash, i64x2.extract_lane(mixed, 0)), i64x2.extract_lane(mixed, 1));
}
