// What the WebAssembly scanner and its host agree on. Both compilers read this file.

/**
 * The tape is a run of 32-bit cells: for each record its line, then its value.
 * A value starts with a token, which holds one of these kinds and a payload above it.
 */
export enum Token {
  /** Closes an object. */
  End = 0,
  /** Payload: an index into the host's list of words. */
  Word = 1,
  /** Payload: the number. As a key, its position among those that the selection names. */
  Integer = 2,
  /** The next two cells hold the number. */
  Double = 3,
  /** Payload: the length. Next cell: where it starts in the text pages. A repeated text may share its place. */
  ShortText = 4,
  /** Payload: 1 if bad UTF-8 is no fault. Next cells: the addresses between which it lies in the input, and its line. */
  RawText = 5,
  /** A number left to the host. A text with its digits follows. */
  Numeral = 6,
  /** Next cell: the number of elements, which follow. */
  Array = 7,
  /** Payload: an index into the host's list of shapes. Next: its line if asked for, then keys and values in turn. */
  Object = 8,
  /** Payload: a set of `TextFlag`. The first cell of `TextCell`. */
  LazyText = 9,
  /** Payload: how many distinct elements follow, each after its count. Before them lie `TALLY_SLOTS` cells. */
  Tally = 10,
  /** As `LazyText`, for the JSON of an object or array. */
  LazyValue = 11,
}

/** The scanner's index of a tally's elements. */
export const TALLY_SLOTS = 16;

/** The cells of a text that is left in the input. The last three are filled only if it was measured. */
export enum TextCell {
  Token = 0,
  Start = 1,
  /** In bytes of JSON. */
  Length = 2,
  Characters = 3,
  HashLow = 4,
  HashHigh = 5,
  Count = 6,
}

export enum TextFlag {
  Measured = 1,
  /** No escape in it hides ASCII that is usually written plainly. */
  Searchable = 2,
}

export enum TokenBits {
  KindMask = 15,
  PayloadShift = 4,
}

/** The first words of the host's list. */
export enum Literal {
  Dropped = 0,
  Null = 1,
  True = 2,
  False = 3,
  NotANumber = 4,
  PlusInfinity = 5,
  MinusInfinity = 6,
}

/** Short kept strings are gathered in pages, because decoding one page costs far less than decoding each string. */
export enum Page {
  Shift = 16,
  Size = 65536,
  LongestText = 128,
}

/** What to keep of a value: one of these, or the address of a `SelectorField` record. */
export enum Keep {
  Nothing = 0,
  Scalar = 1,
}

/** Byte offsets in the compiled form of a `Fields` selection. */
export enum SelectorField {
  Token = 0,
  Others = 4,
  WithLine = 8,
  /** The table of named keys, or 0 if there is none. */
  Table = 12,
  Strings = 16,
  /** Under `Strings.Deciding`, an entry with the text of `onlyWhere`. */
  Condition = 20,
  Tallied = 24,
  Coarse = 28,
  Size = 32,
}

/** The `strings` of a selection. */
export enum Strings {
  Exact = 0,
  Lenient = 1,
  /** Exact, under the key of an `onlyWhere`. */
  Deciding = 2,
  Measured = 3,
  /** Of a selection that is `deferred`. */
  Deferred = 4,
}

/** Byte offsets in a hash table of texts, whose slots hold the addresses of entries. */
export enum TableField {
  Mask = 0,
  Slots = 4,
}

export enum EntryField {
  /** What stands for the text on the tape, or 0. */
  Token = 0,
  Selector = 4,
  Length = 8,
  Text = 12,
}

/** What the text may hold next, outside any record. */
export enum Phase {
  Lines = 0,
  Values = 1,
  Document = 2,
  ArrayStart = 3,
  FirstElement = 4,
  Element = 5,
  AfterElement = 6,
  Finished = 7,
  /** After a value that is part of a document which the host walks. */
  Paused = 8,
}

export enum FaultKind {
  Syntax = 0,
  Depth = 1,
  Memory = 2,
}

/** Addresses. The scanner's own constants lie below the first. */
export enum Region {
  /** Cells that say how far the last scan got before it stopped or met a fault. */
  ReachedAddress = 8192,
  ReachedLine = 8196,
  ReachedPhase = 8200,
  ReachedTape = 8204,
  Page = 65536,
  /** What assembly/members.ts remembers. It refers to selectors and words, and is cleared with them. */
  Memos = 131072,
  Words = 393216,
  TablesEnd = 2097088,
  /** The input is followed by a zero byte, which no rule of JSON accepts, and then by the tape. */
  Input = 2097152,
}

export enum Byte {
  Backspace = 0x08,
  Tab = 0x09,
  Newline = 0x0a,
  Return = 0x0d,
  Space = 0x20,
  Quote = 0x22,
  Plus = 0x2b,
  Comma = 0x2c,
  Minus = 0x2d,
  Dot = 0x2e,
  Slash = 0x2f,
  Zero = 0x30,
  Colon = 0x3a,
  UpperN = 0x4e,
  OpenBracket = 0x5b,
  Backslash = 0x5c,
  CloseBracket = 0x5d,
  LowerA = 0x61,
  LowerB = 0x62,
  LowerE = 0x65,
  LowerF = 0x66,
  LowerN = 0x6e,
  LowerR = 0x72,
  LowerT = 0x74,
  LowerU = 0x75,
  LowerZ = 0x7a,
  OpenBrace = 0x7b,
  CloseBrace = 0x7d,
}

export const LOWER_CASE_BIT = 0x20;
