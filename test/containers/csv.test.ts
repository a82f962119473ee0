import fc from "fast-check";
import { expect, test } from "vitest";
import { fileBytes } from "../../src/read/containers/bytes.js";
import { cellValue } from "../../src/read/containers/csv-dialect.js";
import { mustBeReadWhole } from "../../src/read/containers/csv-summaries.js";
import { cli, json, refusal, rows, useScratchFolder, write } from "../cli.js";
import { checks, column, figures, rewards } from "../formats/support.js";

useScratchFolder();

test.each([
  ["a BOM, CRLF and padded headers", "\ufeff Task , SUCCESS , Reward \r\nt,TRUE,0.25\r\nt,FALSE,0.75\r\n"],
  ["bare CR", "task,success,reward\rt,yes,0.25\rt,no,0.75\r"],
  ["semicolons and decimal commas", "task;success;reward\nt;pass;0,25\n;;\nt;fail;0,75"],
  ["quoted decimal commas", 'task,success,reward\nt,1,"0,25"\nt,0,"0,75"\n'],
  ["a title and empty rows", "Reward log,,\nExported today\n\n,,\ntask,success,reward\n\nt,1,0.25\nt,0,0.75\n,,\n"],
  ["a separator hint", "sep=;\ntask;success;reward\nt;1;0.25\nt;0;0.75\n"],
  ["an index column and empty columns", ",task,success,reward,,\n0,t,1.0,0.25,,\n1,t,0.0,0.75,,\n"],
  ["percentages", "task,success,reward\nt,1,25%\nt,0,75 %\n"],
  ["two files joined", "task,success,reward\nt,1,0.25\ntask,success,reward\nt,0,0.75\n"],
  [
    "two quoted files with byte order marks, joined",
    ["1,0.25", "0,0.75"].map((row) => `\ufeff"task","success","reward"\n"t",${row}\n`).join(""),
  ],
  ["a row of totals", "task,success,reward\nt,1,0.25\nt,0,0.75\nTotal,,1\n"],
  ["a total of one success", "task,success,reward\nt,1,0.25\nt,0,0.75\nTotal,1,1\n"],
  ["totals and averages", "task,success,reward\nt,1,0.25\nt,0,0.75\n\nsum,,1\nAverage,50%,0.5\n"],
  ["an average with no task", "id,task,success,reward\na,t,TRUE,0.25\nb,t,FALSE,0.75\nAverage,,#DIV/0!,0.5\n"],
  ["a subtotal", "task,success,reward\nt,1,0.25\nt,0,0.75\nSubtotal,1,1\n"],
  ["subtotals of each task", "task,success,reward\nt,1,0.25\nSubtotal,1,0.25\nt,0,0.75\nSubtotal,0,0.75\n"],
  ["two joined files with totals", "task,success,reward\nt,1,0.25\nTotal,,0.25\nt,0,0.75\nTotal,,0.75\n"],
  [
    "a stray quote beside a quoted comma",
    'task,a,b,success,reward\nt,"x, y","Stop" she said,1,0.25\nt,,5" disk,0,0.75\n',
  ],
  ["mixed line ends", 'task,success,reward\r\nt,1,"0.25"\r\r\nt,0,0.75\n'],
  ["a BOM before a quote", '\ufeff"task","success","reward"\n"t",1,0.25\n"t",0,0.75\n'],
  ["a task called Total", "task,success,reward\nTotal,1,0.25\nTotal,false,0.75\n"],
  ["one accent written in two ways", "task,success,reward\ncaf\u00e9 menu,1,0.25\ncafe\u0301\u00a0menu,0,0.75\n"],
  ["a repeated column that nothing reads", "task,note,note,success,reward\nt,a,b,1,0.25\nt,a,b,0,0.75\n"],
])("a table with %s", async (_, text) => {
  write("log.csv", text);
  expect(await figures("log.csv --spec logged")).toMatchObject({
    records: 2,
    inversions: 1,
    failure_reward_mass: 0.75,
  });
});

test.each([
  [";", ["1.200", "0,5"], [1200, 0.5]],
  [";", ["1.200", "0.5"], [1.2, 0.5]],
  [";", ["1,200", "2"], [1.2, 2]],
  [";", ["1.234,5", "1 234,5", "\u22121,5"], [1234.5, 1234.5, -1.5]],
  [",", ["1,200", "0.5"], [1200, 0.5]],
  [",", ["1,234.5", "1\u00a0200", "1,234,567", "1.200", "1e-2"], [1234.5, 1200, 1234567, 1.2, 0.01]],
  ["\t", ["1,125", "0,5"], [1.125, 0.5]],
  [",", ["1", "", "N/A", "NaN", "inf"], [1, null, null, null, null]],
])("between %j, %j are %j", async (delimiter, cells, numbers) => {
  write("log.csv", `task${delimiter}reward\n${cells.map((cell) => `t${delimiter}"${cell}"\n`).join("")}`);
  expect(await rewards("log.csv --spec logged")).toEqual(numbers);
});

test.each([
  ["at the foot of the table", "Mean,1,0.5\nMean,0,0.25\n", ["Mean", "Mean"]],
  ["among other tasks", "Mean,,0.5\nu,1,1\nMean,0,0.25\nMean,0,0\n", ["u", "Mean", "Mean", "Mean"]],
  ["with an outcome in words", "Total,true,1\n", ["Total"]],
  ["with several rollouts", "Total,1,1\nTotal,0,0.5\n", ["Total", "Total"]],
  ["with numbers that are no totals", "sum,0,0.9\nmean,1,0.3\n", ["sum", "mean"]],
  ["with one number that is no total", "Total,1,0.9\n", ["Total"]],
  ["with the means, though named for sums", "sum,,0.5\n", ["sum"]],
])("a task named like a summary, %s, is kept", async (_, text, tasks) => {
  write("log.csv", `task,success,reward\nt,1,0.25\nt,0,0.75\n${text}`);
  expect(await column("log.csv --spec logged", "task")).toEqual(["t", "t", ...tasks]);
});

test.each([
  ["total", "success", "a,1,0.9\na,0,0.2\ntotal,1,0.5\ntotal,0,0.9\n"],
  ["mean, with a graded outcome", "success>=1", "a,1,0.9\na,0,0.2\nmean,1,0.6\nmean,0.5,0.95\n"],
  ["Sum, far down", "acc", `a,1,0.2\na,1,0.1\n${"u,0,0\n".repeat(70)}Sum,0,0.9\nSum,1,0.5\n`],
])("the inversion in a task called %s is found", async (_name, gate, body) => {
  write("log.csv", `task,${gate.replace(">=1", "")},reward\n${body}`);
  const records = body.split("\n").length - 1;
  expect(await figures(`log.csv --spec logged --success ${gate}`)).toMatchObject({ records, inversions: 1 });
});

test("a summary that is left out is named", async () => {
  write("log.csv", "task,solved,reward\nt,1,0.25\nt,0,0.75\nAverage,0.5,0.5\n");
  const { stderr } = await cli("score log.csv --spec logged --success solved>=1");
  expect(stderr).toContain("1 row of totals or averages left out: log.csv:4 (Average).");
});

test("between tabs, 1.200 among decimal commas is refused", async () => {
  write("log.tsv", "task\treward\nt\t0,25\nt\t1.200\n");
  expect(await refusal("score log.tsv --spec logged")).toMatch(/log.tsv:3.*1200 or 1.2\?/);
});

test("a mean is a total to the digits that it shows", async () => {
  write("log.csv", "task,success,reward\nt,1,1\nt,0,0\nt,0,0.1\nMean,33%,0.37\n");
  expect(await rewards("log.csv --spec logged")).toEqual([1, 0, 0.1]);
});

test("decimals are read as Number reads them", () => {
  const digits = fc.stringMatching(/^[0-9]{1,18}$/);
  const property = fc.property(digits, digits, (whole, fraction) => {
    for (const cell of [whole, `${whole}.${fraction}`]) expect(cellValue(cell, { delimiter: "," })).toBe(Number(cell));
  });
  fc.assert(property, { seed: 1, numRuns: 3000 });
});

test("a total below more rows than were sampled is skipped", async () => {
  write("log.csv", `task,solved,reward\n${"t,TRUE,0.5\n".repeat(200)}Total,,100\n`);
  expect(await figures("log.csv --spec logged --success solved")).toMatchObject({ records: 200, mean_reward: 0.5 });
});

test("labels stay text, dotted headers are paths, and a cell may hold JSON", async () => {
  const cell = JSON.stringify(checks(1, 3)).replaceAll('"', '""');
  write("log.csv", `task,success,Rewards.Format,rewards.exact,checks\n007,0,0.5,1,"${cell}"\n7,0,0.25,0,\n`);
  expect(await column("log.csv --spec logged", "task")).toEqual(["007", "7"]);
  expect((await rows("log.csv --spec rubric"))[0].components).toEqual({ format: 0.5, exact: 1 });
  expect(await rewards("log.csv --spec pass_fraction")).toEqual([0.25, 0]);
});

test("a long table with bare CR is read to its end", async () => {
  write("log.csv", `task,reward\r${`${"t".repeat(100)},1\r`.repeat(3000)}`);
  expect((await figures("log.csv --spec logged")).rollouts).toBe(3000);
});

test.each([
  ["a number that could be either", 'task,reward\nt,"1,200"\n', 'log.csv:2: reward is "1,200 (1200 or 1.2?)"'],
  ["the same, with semicolons", "task;reward\nt;950\nt;1.200\n", 'log.csv:3: reward is "1.200 (1200 or 1.2?)"'],
  ["a spreadsheet's error", 'task,reward\n"two\nlines",1\nt,#DIV/0!\n', 'log.csv:4: reward is "#DIV/0!"'],
  ["an unquoted decimal comma", "task,reward\nt,0,25\n", "log.csv:2: cannot be read: the row has 3 cells"],
  ["a short row", "task,success,reward\nt,1\nt,1,1\n", "log.csv:2: cannot be read: the row has 2 cells"],
  ["an open quote", 'task,reward\nt,1\n"t,1\nt,1\n', "log.csv:3: cannot be read: a quote is never closed"],
  ["CR line ends after LF ones", "task,reward\nt,1\nt,0\rt,1\rt,0\n", "mixes CR line ends"],
  ["two reward columns", "task,reward,Reward\nt,1,2\n", 'two columns are headed "reward"'],
  ["no header", "t,true,1\n", "needs a header row"],
  ["Windows-1252", Buffer.from("task,reward\ncafé,1\n", "latin1"), "log.csv:2: the text is not UTF-8"],
])("%s is refused", async (_, content, message) => {
  write("log.csv", content);
  expect(await refusal("score log.csv --spec logged")).toContain(message);
});

test("a torn last row is counted", async () => {
  write("log.csv", "task,success,reward\nt,1,1\nt,0");
  expect(await figures("log.csv --spec logged")).toMatchObject({ rollouts: 1, malformed: 1 });
});

test.each([
  ["a,1,1\nMean,0,1\n", true],
  ['a,1,"1"\n', true],
  [`${"a".repeat(2 ** 18 - 23)}\n,Total,1\n`, true],
  ["a,1,1\nMeaning,0,1\ntotal_cost,0,1\n", false],
])("a table is shared among threads only without quotes and summaries (%#)", async (rows, isWhole) => {
  write("log.csv", `task,success,reward\n${rows}`);
  const bytes = fileBytes("log.csv");
  expect(await mustBeReadWhole(bytes).finally(bytes.close)).toBe(isWhole);
});

test.each([
  ["a spreadsheet's subtotals are left out", "a,1\na,0\na Total,1\nb,1\nb,1\nb Total,2\nGrand Total,3\n", 0.75],
  ["one label twice in a row is a task", "add,1\nadd,1\nmean,1\nmean,1\n", 1],
])("%s", async (_name, body, mean) => {
  write("run.csv", `task,reward\n${body}`);
  const { input, metrics } = await json("score run.csv --spec logged");
  expect([input.rollouts, metrics.mean_reward]).toEqual([4, mean]);
});
