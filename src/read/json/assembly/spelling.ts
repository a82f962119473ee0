// A text is hashed in one spelling: UTF-8, with a backslash only in \" \\ \n \r \t and \f.
// Most of a JSON string is in that spelling already, so it is hashed where it stands. Only a string with other
// escapes is copied, from one such escape to the next.
import { Byte } from "../protocol";
import { byteAt } from "./source";
import { reserveBeyond, tape } from "./tape";

const REPLACEMENT_CHARACTER: u32 = 0xfffd;
const UNICODE_ESCAPE_LENGTH: usize = 6;

/** For each byte, the letter that stands for it after a backslash, or 0. */
const ESCAPE_LETTERS = memory.data(128);
for (let index = 0; index < 6; index++) {
  store<u8>(ESCAPE_LETTERS + '"\\\n\r\t\f'.charCodeAt(index), '"\\nrtf'.charCodeAt(index));
}

/** The copy lies beyond the tape, from `tape` up to here. */
export let copyEnd: usize = 0;
/** How far the text has been copied. */
let copied: usize = 0;
/** The bytes of the respelt escapes, beyond the two that every escape has. */
export let extraBytes: usize = 0;
/** Some escape hides ASCII that is usually written plainly, so a search of the bytes could miss it. */
export let hidesAscii = false;

// @inline
export function startCopy(start: usize): void {
  copied = start;
  copyEnd = tape;
  extraBytes = 0;
  hidesAscii = false;
}

/** Copies up to the backslash at `at`, and then what its escape stands for. */
// @inline
export function respellEscape(at: usize): void {
  // The second half of a surrogate pair has been copied with the first.
  if (at < copied) return;
  copyUpTo(at);
  let code: u32 = byteAt(at + 1);
  if (code === Byte.LowerU) {
    code = codePointAt(at);
    copied += code > 0xffff ? 2 * UNICODE_ESCAPE_LENGTH : UNICODE_ESCAPE_LENGTH;
    extraBytes += code > 0xffff ? 9 : 4;
  } else {
    if (code === Byte.LowerB) code = Byte.Backspace;
    copied += 2;
  }
  if (code >= 0x80) {
    appendWide(code);
  } else {
    hidesAscii = true;
    appendAscii(code);
  }
}

/** Copies a text that was not in JSON. */
export function respellPlainText(start: usize, end: usize): void {
  startCopy(start);
  for (let at = start; at < end; at += 16) {
    const bytes = v128.load(at);
    const marks = v128.or(
      i8x16.eq(bytes, i8x16.splat(<i8>Byte.Quote)),
      i8x16.eq(bytes, i8x16.splat(<i8>Byte.Backslash)),
    );
    let found = i8x16.bitmask(v128.or(marks, i8x16.lt_u(bytes, i8x16.splat(<i8>Byte.Space))));
    for (; found && at + ctz(found) < end; found &= found - 1) {
      copyUpTo(at + ctz(found));
      appendAscii(byteAt(copied++));
    }
  }
  copyUpTo(end);
}

// @inline
export function copyUpTo(end: usize): void {
  const length = end - copied;
  const from = copied;
  const to = copyEnd;
  reserveBeyond(to + length, end);
  // Escapes come in clusters, so a stretch between two is mostly very short or long.
  if (length <= 16) v128.store(to, v128.load(from));
  else memory.copy(to, from, length);
  copied = end;
  copyEnd = to + length;
}

// @inline
function appendAscii(code: u32): void {
  const letter = byteAt(ESCAPE_LETTERS + code);
  store<u16>(copyEnd, letter ? Byte.Backslash | (letter << 8) : code);
  copyEnd += letter ? 2 : 1;
}

// @inline
function appendWide(code: u32): void {
  const length: u32 = code < 0x800 ? 2 : code < 0x10000 ? 3 : 4;
  const sixes = (code >> 18) | ((code >> 4) & 0x3f00) | ((code << 10) & 0x3f0000) | ((code & 0x3f) << 24);
  const lead: u32 = (0xf00 >> length) & 0xff;
  store<u32>(copyEnd, (sixes >> (32 - 8 * length)) | 0x80808000 | lead);
  copyEnd += length;
}

/** Joins a surrogate pair. Half of one is replaced, as it is when JavaScript encodes a string. */
// @inline
function codePointAt(at: usize): u32 {
  const unit = codeUnitAt(at);
  if ((unit & 0xf800) !== 0xd800) return unit;
  const next = at + UNICODE_ESCAPE_LENGTH;
  const low = byteAt(next) === Byte.Backslash && byteAt(next + 1) === Byte.LowerU ? codeUnitAt(next) : 0;
  if (unit >= 0xdc00 || (low & 0xfc00) !== 0xdc00) return REPLACEMENT_CHARACTER;
  return 0x10000 + ((unit & 0x3ff) << 10) + (low & 0x3ff);
}

// @inline
function codeUnitAt(at: usize): u32 {
  const digits = load<u32>(at, 2);
  // A letter has bit 6 set, and its low four bits are 9 short of its value.
  const values = (digits & 0x0f0f0f0f) + ((digits >> 6) & 0x01010101) * 9;
  const pairs = (values << 4) | (values >> 8);
  return ((pairs & 0xff) << 8) | ((pairs >> 16) & 0xff);
}
