import { constants, isUtf8 } from "node:buffer";
import { Tally } from "../../rollout/selection.js";
import { decodeString, type FindLast, LazyText, LazyValue, TextSource } from "./lazy-text.js";
import type { Memory } from "./memory.js";
import { JsonProblem } from "./problem.js";
import { Page, TALLY_SLOTS, TextCell, Token, TokenBits } from "./protocol.js";
import type { Shape } from "./shapes.js";
import type { Words } from "./words.js";

const RECENT_TEXTS = 64;

/** Turns what the scanner wrote into JavaScript values. */
export class Tape {
  /** What is wrong with the text of the values read since this was last cleared. */
  problem: JsonProblem | undefined = undefined;
  private textSource!: TextSource;
  /** The index of the next cell. */
  at = 0;
  private end = 0;
  private firstLine = 0;
  private checksEncoding = true;
  private pages: string[] = [];
  /** Neighbouring records share their labels, and one string serves them all. */
  private recentTexts: (string | undefined)[] = [];
  private readonly recentPositions = new Int32Array(RECENT_TEXTS);
  /** The same for a prompt, which is too long to decode for each rollout of its group. */
  private lastRaw = { start: 0, text: "" };
  private cells: Int32Array;
  private readonly wordValues: readonly unknown[];
  private readonly memory: Memory;
  private readonly findLast: FindLast;
  private readonly words: Words;
  private readonly shapes: readonly Shape[];

  constructor(memory: Memory, words: Words, shapes: readonly Shape[], findLast: FindLast) {
    this.findLast = findLast;
    this.cells = memory.cells;
    this.wordValues = words.values;
    this.memory = memory;
    this.words = words;
    this.shapes = shapes;
  }

  load(start: number, end: number, pages: string[], firstLine: number, checksEncoding: boolean): void {
    this.problem = undefined;
    this.at = start >> 2;
    this.end = end >> 2;
    this.firstLine = firstLine;
    this.checksEncoding = checksEncoding;
    this.pages = pages;
    this.recentTexts = new Array(RECENT_TEXTS);
    this.lastRaw.start = 0;
    this.cells = this.memory.cells;
    this.textSource = new TextSource(this.memory.bytes, this.findLast);
  }

  /** Lets the lazy texts of this batch, which lay between two addresses, outlive the next scan. */
  keepTexts(start: number, end: number): void {
    this.textSource.keep(start, end);
  }

  /** After this they throw, where they would otherwise give other bytes. */
  dropTexts(): void {
    this.textSource.close();
  }

  hasRecord(): boolean {
    return this.at < this.end;
  }

  cell(): number {
    return this.cells[this.at++]!;
  }

  line(): number {
    return this.firstLine + this.cell();
  }

  /** Kept small, so that V8 inlines it into the shapes. */
  value(): unknown {
    const token = this.cell();
    if ((token & TokenBits.KindMask) === Token.Word) return this.wordValues[token >> TokenBits.PayloadShift];
    return this.valueOfToken(token);
  }

  key(token: number): string {
    const kind = token & TokenBits.KindMask;
    if (kind === Token.Word) return this.wordValues[token >> TokenBits.PayloadShift] as string;
    if (kind === Token.RawText) return this.rawText(token >> TokenBits.PayloadShift);
    const key = this.shortText(token >> TokenBits.PayloadShift);
    this.words.learn(key);
    return key;
  }

  private valueOfToken(token: number): unknown {
    const payload = token >> TokenBits.PayloadShift;
    switch (token & TokenBits.KindMask) {
      case Token.Integer:
        return payload;
      case Token.Double:
        return this.double();
      case Token.ShortText:
        return this.shortText(payload);
      case Token.RawText:
        return this.rawText(payload);
      case Token.Numeral:
        return Number(this.value());
      case Token.Array:
        return this.array();
      case Token.Tally:
        return this.tally(payload);
      case Token.LazyValue:
        return new LazyValue(this.lazyText());
      case Token.LazyText:
        return this.lazyText();
      default:
        return this.shapes[payload]!.build(this);
    }
  }

  private double(): number {
    this.at += 2;
    return this.memory.view.getFloat64(4 * (this.at - 2), true);
  }

  private array(): unknown[] {
    const length = this.cell();
    const elements = new Array<unknown>(length);
    for (let index = 0; index < length; index++) elements[index] = this.value();
    return elements;
  }

  private tally(length: number): Tally {
    this.at += TALLY_SLOTS;
    const values = new Array<unknown>(length);
    const counts = new Array<number>(length);
    for (let index = 0; index < length; index++) {
      counts[index] = this.cell();
      values[index] = this.value();
    }
    return new Tally(values, counts);
  }

  private lazyText(): LazyText {
    const first = this.at - 1;
    this.at = first + TextCell.Count;
    this.textSource.isUsed = true;
    return new LazyText(this.textSource, this.cells, first);
  }

  private shortText(length: number): string {
    const position = this.cell();
    const slot = position & (RECENT_TEXTS - 1);
    const recent = this.recentTexts[slot];
    if (this.recentPositions[slot] === position && recent?.length === length) return recent;
    const start = position & (Page.Size - 1);
    const text = this.pages[position >> Page.Shift]!.substring(start, start + length);
    this.recentPositions[slot] = position;
    this.recentTexts[slot] = text;
    return text;
  }

  private rawText(isLenient: number): string {
    const start = this.cell();
    const end = this.cell();
    const line = this.line();
    if (end - start > constants.MAX_STRING_LENGTH - 2) {
      this.problem ??= new JsonProblem("size", "a string longer than JavaScript can hold", line);
      return "";
    }
    const { bytes } = this.memory;
    const last = this.lastRaw;
    if (start === last.start) return last.text;
    const text = decodeString(bytes, start, end);
    // Bad bytes decode to U+FFFD, so other strings need no second look.
    if (!text.includes("\ufffd")) this.lastRaw = { start, text };
    else if (this.checksEncoding && !isLenient && !isUtf8(bytes.subarray(start, end)))
      this.problem ??= new JsonProblem("encoding", "text that is not UTF-8", line);
    return text;
  }
}
