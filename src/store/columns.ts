// The kinds of column. A table declares its columns as an object of these.
import { Choices, Counts, Labels, Lists, Numbers } from "./readers.js";
import { RunWriter } from "./runs.js";
import { type Column, type Columns, type Readers, readersOf, TableWriter, type Writers } from "./table.js";
import {
  ChoiceWriter,
  CountWriter,
  FlagWriter,
  IdWriter,
  LabelWriter,
  ListWriter,
  NameWriter,
  NumberWriter,
  TruthWriter,
} from "./writers.js";

/** NaN counts as no value. */
export const NUMBER: Column<NumberWriter, Numbers> = {
  open: () => new NumberWriter(),
  read: (data) => new Numbers(data),
};

export const COUNT: Column<CountWriter, Counts> = { open: () => new CountWriter(), read: (data) => new Counts(data) };

/** Whole numbers that mostly rise by one from row to row. */
export const SERIAL: Column<RunWriter, Counts> = { open: () => new RunWriter(), read: COUNT.read };

export const FLAG: Column<FlagWriter, Choices<boolean>> = {
  open: () => new FlagWriter(),
  read: (data) => new Choices(data, [false, true]),
};

/** True, false or `none`. */
export function truthOr<const None extends null | undefined>(none: None): Column<TruthWriter, Choices<boolean | None>> {
  return { open: () => new TruthWriter(), read: (data) => new Choices(data, [none, false, true]) };
}

/** Text that neighbouring rows tend to share, such as a task. */
export const LABEL: Column<LabelWriter, Labels> = { open: () => new LabelWriter(), read: (data) => new Labels(data) };

/** Text that few rows share. Equal ones get different numbers. */
export const ID: Column<IdWriter, Labels> = { open: () => new IdWriter(), read: LABEL.read };

/** One of a few texts that take turns, such as the names of terms. */
export const NAME: Column<NameWriter, Labels> = { open: () => new NameWriter(), read: LABEL.read };

/** The first choice is that of a row which is not written, and takes no memory. */
export function choiceOf<const Choice>(choices: readonly Choice[]): Column<ChoiceWriter<Choice>, Choices<Choice>> {
  return { open: () => new ChoiceWriter(choices), read: (data) => new Choices(data, choices) };
}

/** For what a row has several of. Memory follows the items that are there. */
export function listOf<Declared extends Columns>(
  columns: Declared,
): Column<ListWriter<Writers<Declared>>, Lists<Readers<Declared>>> {
  return {
    open: () => new ListWriter(new TableWriter(columns)),
    read: (data) => new Lists(data, readersOf(columns, data.items!)),
  };
}
