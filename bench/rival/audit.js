// The audit as a DuckDB user would write it: node audit.js SOURCE INPUT [DIVISORS [FAMILIES | TEST]]
import { query } from "./query.js";
import { SOURCES, SOURCES_WITH_TEXT } from "./sources.js";

const [source, ...files] = process.argv.slice(2);

const TEXT_FIGURES = `(
  SELECT count_if(is_blank) AS empty_responses,
         count_if(chars >= 80) - count(DISTINCT (grp, digest)) FILTER (chars >= 80) AS duplicate_responses
  FROM scored
)`;
const tables = ["headline", "ranking", "advantage", ...(SOURCES_WITH_TEXT.includes(source) ? [TEXT_FIGURES] : [])];
if (source === "transcripts" && files[2]) tables.push("(SELECT avg(found::INTEGER) AS found FROM scored)");

const [figures] = await query(`
  WITH scored AS MATERIALIZED (${SOURCES[source](...files)}),
  headline AS (
    SELECT sum(greatest(reward, 0)) FILTER (NOT success) / sum(greatest(reward, 0)) AS failure_reward_mass,
           count_if(NOT success AND reward >= 1 - 1e-9) AS high_scoring_failures,
           count_if(NOT success AND all_passed) FILTER (all_passed IS NOT NULL) AS all_checks_passed_gate_failed
    FROM scored
  ),
  ranking AS (
    SELECT count(*) AS pairs,
           count_if(failed.reward - passed.reward > 1e-9) AS inversions,
           count_if(abs(failed.reward - passed.reward) <= 1e-9) AS ties
    FROM scored passed JOIN scored failed USING (grp)
    WHERE passed.success AND NOT failed.success
  ),
  mixed_groups AS (
    SELECT grp, avg(reward) AS mean FROM scored GROUP BY grp HAVING bool_or(success) AND NOT bool_and(success)
  ),
  advantage AS (
    SELECT coalesce(sum(reward - mean) FILTER (NOT success), 0) / sum(reward - mean) AS failure_advantage_share
    FROM scored JOIN mixed_groups USING (grp)
    WHERE reward > mean
  )
  FROM ${tables.join(", ")}`);

console.log(JSON.stringify({ metrics: figures }, (_, value) => (typeof value === "bigint" ? Number(value) : value)));
