// Made-up text with the statistics that matter to a search for phrases: word and phrase frequencies with long tails,
// words of a task and of its field, wording of a model, and approaches that several rollouts of a task share.
import { times } from "../generate/random.js";

const COMMON =
  `the to a and is of in I that it for this with file test let me now will be not on we so if the error check
  run need should are as from can but an by output use then first function code see all at value no which line have one
  tests there when what fix more only still try work pass each new into read also again make right answer exit true`.split(
    /\s+/,
  );
const SYLLABLES = "ba co de fi gu ha jo ki lu me no pa qui ra se ti vo wa xe yo zu ar en is ol um st tr".split(" ");
const TOOLS = [
  "ls -la",
  "cat",
  "grep -rn",
  "sed -n",
  "python3",
  "git diff",
  "head -n 40",
  "find . -name",
  "make",
  "cd",
];

/** Rank r is drawn about as often as 1/r. */
export const zipf = (random, items) => items[Math.floor((items.length + 1) ** random.fraction()) - 1];

export const normal = (random) =>
  Math.sqrt(-2 * Math.log(1 - random.fraction())) * Math.cos(2 * Math.PI * random.fraction());

export class Language {
  constructor(random) {
    this.random = random;
    this.words = [...COMMON, ...this.newWords(20_000)];
    this.idioms = this.newIdioms(1500);
  }

  newWords(count) {
    const { random } = this;
    return times(count, () => times(random.integer(2, 4), () => random.pick(SYLLABLES)).join(""));
  }

  newIdioms(count) {
    const { random } = this;
    return times(count, () => times(random.integer(2, 6), () => zipf(random, this.words)).join(" "));
  }

  /** A way of writing: its own idioms and command flags, and how it reports a result. */
  newModel() {
    const closings = (ending) => this.newIdioms(this.random.integer(1, 6)).map((idiom) => `${idiom} ${ending}`);
    const flags = this.newWords(30).map((word) => `--${word}`);
    return {
      idioms: this.newIdioms(300),
      flags,
      onSuccess: closings("tests pass."),
      onFailure: closings("still fails."),
    };
  }

  newField() {
    return { words: this.newWords(300) };
  }

  newTask(field) {
    const approaches = times(3, () => this.newIdioms(8));
    return { field, words: [...this.newWords(15), ...times(15, () => zipf(this.random, this.words))], approaches };
  }

  noun({ task }) {
    const { random } = this;
    return zipf(random, random.chance(0.5) ? task.words : task.field.words);
  }

  /** A writer is a model, a task and the idioms of one approach to it. */
  sentence(writer) {
    const { random } = this;
    const parts = times(random.integer(3, 8), () => {
      const draw = random.fraction();
      if (draw < 0.15) return zipf(random, writer.model.idioms);
      if (draw < 0.3) return zipf(random, this.idioms);
      if (draw < 0.36) return random.pick(writer.approach);
      if (draw < 0.55) return this.noun(writer);
      return draw < 0.6 ? String(Math.floor(1000 ** random.fraction())) : zipf(random, this.words);
    });
    return `${parts.join(random.chance(0.2) ? ", " : " ")}${random.pick([".", ".", ":", "?", ".\n"])}`;
  }

  command(writer) {
    const { random } = this;
    const noun = () => this.noun(writer);
    if (random.chance(0.15)) {
      const lines = times(
        random.integer(1, 8),
        () => `    ${noun()} = ${noun()}.${noun()}(${noun()}, ${random.integer(0, 9)})`,
      );
      return `cat > src/${noun()}.py <<'END'\ndef ${noun()}():\n${lines.join("\n")}\nEND`;
    }
    const flag = random.chance(0.3) ? ` ${zipf(random, writer.model.flags)}` : "";
    return `${zipf(random, TOOLS)}${flag} ${random.pick(["src", "tests", "/app"])}/${noun()}.py`;
  }
}
