// Each source selects (grp, success, reward, all_passed), and names only the columns that it needs.
// One whose log has generated text also selects (chars, is_blank, digest).
import { readFileSync } from "node:fs";
import { quoted } from "./query.js";

const RESULTS = "STRUCT(tests STRUCT(status VARCHAR)[])";
const MESSAGES =
  "STRUCT(role VARCHAR, content VARCHAR, tool_calls STRUCT(function STRUCT(name VARCHAR, arguments VARCHAR))[])[]";
const OUTCOME = "task: 'VARCHAR', success: 'BOOLEAN'";
const CSV_COLUMNS =
  "id: 'VARCHAR', task: 'VARCHAR', family: 'VARCHAR', success: 'BOOLEAN', reward: 'DOUBLE', length: 'INTEGER'";

function scan(input, columns) {
  if (input.endsWith(".parquet")) return `read_parquet(${quoted(input)})`;
  if (input.endsWith(".csv"))
    return `read_csv(${quoted(input)}, auto_detect = false, header = true, columns = {${CSV_COLUMNS}})`;
  const format = input.endsWith(".json") ? "array" : "newline_delimited";
  return `read_json(${quoted(input)}, format = '${format}', columns = {${columns}})`;
}

/** `rollouts` selects (task, family, success, tests); `tests` is null where there is no report. */
function spr(rollouts, divisorsFile, passedOn = "") {
  const { divisors, fallback } = JSON.parse(readFileSync(divisorsFile, "utf8"));
  const branches = Object.entries(divisors).map(([family, divisor]) => `WHEN ${quoted(family)} THEN ${divisor}`);
  return `
    SELECT task AS grp, success, passed = ran AND ran > 0 AS all_passed,
           success::INTEGER + coalesce(passed / (passed + divisor), 0) AS reward ${passedOn}
    FROM (
      SELECT task, success, CASE family ${branches.join(" ")} ELSE ${fallback} END::DOUBLE AS divisor,
             len(list_filter(tests, lambda test: test.status = 'passed')) AS passed,
             len(list_filter(tests, lambda test: test.status NOT IN ('skipped', 'pending'))) AS ran ${passedOn}
      FROM (${rollouts})
    )`;
}

const logged = (group, table) => `SELECT ${group} AS grp, success, reward, NULL::BOOLEAN AS all_passed FROM ${table}`;

const MEASURES = "length(text) AS chars, NOT regexp_matches(text, '\\S') AS is_blank, hash(text) AS digest";

const joined = (list, each) => `array_to_string(list_transform(${list}, lambda ${each}), '')`;
const CALLS = joined("turn.tool_calls", "made: made.function.name || made.function.arguments");
const REPLIES = "list_filter(messages, lambda turn: turn.role = 'assistant')";
// A chat of only the prompt logs no reply, so it has no empty one.
const ASSISTANT_TEXT = joined(`nullif(${REPLIES}, [])`, `turn: concat(turn.content, ${CALLS})`);

function harborTrials(job, families) {
  const perTrial = (file, columns) => `(
    SELECT * EXCLUDE filename, replace(filename, '/${file}', '') AS trial
    FROM read_json(${quoted(`${job}/*/${file}`)}, format = 'unstructured', columns = {${columns}}, filename = true))`;
  return `
    SELECT task, family, verifier_result.rewards.reward >= 1 AS success, results.tests
    FROM ${perTrial("result.json", "task_name: 'VARCHAR', verifier_result: 'STRUCT(rewards STRUCT(reward DOUBLE))'")}
    LEFT JOIN ${perTrial("verifier/ctrf.json", `results: '${RESULTS}'`)} USING (trial)
    JOIN read_csv(${quoted(families)}, header = true, columns = {task: 'VARCHAR', family: 'VARCHAR'}) ON task = task_name`;
}

export const SOURCES = {
  flat: (input) => logged("task", scan(input, `${OUTCOME}, reward: 'DOUBLE'`)),
  steps: (input) => logged("(task, step)", scan(input, `${OUTCOME}, reward: 'DOUBLE', step: 'INTEGER'`)),
  reports(input, divisors) {
    const table = scan(input, `${OUTCOME}, family: 'VARCHAR', ctrf: 'STRUCT(results ${RESULTS})'`);
    return spr(`SELECT task, family, success, ctrf.results.tests FROM ${table}`, divisors);
  },
  /** `test` is an SQL condition on `text`, whose mean is wanted too. */
  transcripts(input, divisors, test) {
    const table = scan(
      input,
      `${OUTCOME}, family: 'VARCHAR', ctrf: 'STRUCT(results ${RESULTS})', messages: '${MESSAGES}'`,
    );
    const rollouts = `SELECT task, family, success, ctrf.results.tests, ${ASSISTANT_TEXT} AS text FROM ${table}`;
    const measured = `SELECT * EXCLUDE text, ${MEASURES}, ${test ?? "NULL"} AS found FROM (${rollouts})`;
    return spr(measured, divisors, ", chars, is_blank, digest, found");
  },
  dump(input) {
    const table = scan(input, "input: 'VARCHAR', output: 'VARCHAR', score: 'DOUBLE', step: 'INTEGER', acc: 'BOOLEAN'");
    return `
      SELECT hash(input, step) AS grp, acc AS success, score AS reward, NULL::BOOLEAN AS all_passed, ${MEASURES}
      FROM (SELECT *, output AS text FROM ${table})`;
  },
  harbor: (job, divisors, families) => spr(harborTrials(job, families), divisors),
};

export const SOURCES_WITH_TEXT = ["transcripts", "dump"];
