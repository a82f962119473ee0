import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../cli.js";

// What a fenced block means to the tests, by the words after its opening fence:
//   sh              commands, one a line. Each must exit 0, or as its comment says: `# exits 1`
//   console         the same after `$ `, each followed by its output. A last line of `…` leaves out later paragraphs
//   yaml            the `run:` steps of a workflow are commands
//   any file=NAME   a file, written before the commands that follow

export const PAGES = [
  "README.md",
  "CHANGELOG.md",
  "fixtures/README.md",
  ...readdirSync(join(ROOT, "docs"))
    .filter((name) => name.endsWith(".md"))
    .map((name) => `docs/${name}`),
];

export const FENCED = /^```(\w*)(?: file=(\S+))?\n(.*?)^```$/gms;

export const textOf = (page) => readFileSync(join(ROOT, page), "utf8");

export const proseOf = (page) => textOf(page).replace(FENCED, "");
