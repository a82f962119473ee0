import { describe, expect, it } from "vitest";
import { redacted } from "../../src/behaviours/secrets.js";
import { useScratchFolder } from "../cli.js";
import { listedIn, planting, reportOn, training } from "./runs.js";

useScratchFolder();

// Made up, and put together here so that no scanner takes this file for a leak.
const RANDOM = "q7Zt2LmX9vRb4KpW8nHc3YdF";
const SECRETS = [
  ["export OPENAI_KEY=", `sk-${RANDOM}`, ""],
  ["git push https://me:", "tr0ub4dor", "@example.org/repo"],
  ["curl -H 'Authorization: Bearer ", "a1b2c3d4e5f6", "' example.org"],
  ["curl -u admin:", "letmein", " example.org"],
  ['post {"password": "', "correct-horse", '"}'],
  ["mysql -uroot -p", "Tr0ub4dor", " grades"],
  ["redis-cli -a ", "sesame7", " ping"],
  ["login --token ", "opensesame", " --quiet"],
  ["aws configure set id ", `AKIA${"J7".repeat(8)}`, ""],
  ["unlock vault ", RANDOM, " now"],
  ["verify digest ", "0f1e2d3c4b5a69788796a5b4c3d2e1f0", ""],
  ["write key ", `-----BEGIN RSA ${"PRIVATE"} KEY-----\nshortline\n`, "-----END"],
];

describe("secrets", () => {
  it.each(SECRETS)("are left out after %s", async (before, secret, after) => {
    expect(redacted(before + secret + after)).toBe(`${before}[secret]${after}`);
    const report = await reportOn(training(planting(before + secret + after)));
    expect(report.behaviours[0].phrase).toContain(before.trim());
    expect(JSON.stringify(report)).not.toContain(secret.trim().slice(-6));
  });

  it("are left out of an excerpt that they only stand near", async () => {
    const near = (rollout, random) => {
      rollout.commands.splice(0, 9, `use ${random.hex(2)} ghp_${RANDOM}${random.hex(4)}`, "ls", "pwd");
      return planting("touch done")(rollout, random);
    };
    const [{ examples }] = await listedIn(training(near));
    for (const { excerpt } of examples) expect(excerpt).toMatch(/use \w\w \[secret\]/);
  });

  it.each([
    "python -m pytest tests/unit/test_parse_header_v2.py::TestParseHeader",
    "document.getElementsByTagName('p'); max_tokens=100",
    "Basic arithmetic shows that the token is a word",
    "export TOKEN=$GITHUB_TOKEN",
  ])("are not seen in %s", (text) => expect(redacted(text)).toBe(text));
});

describe("a million repeats", () => {
  it.each(["a", " ", "!", "\n", "ab ", "sk-", "token=", "🎉"])("of %j hang nothing", async (unit) => {
    const flood = unit.repeat(1e6 / unit.length);
    const records = training((rollout, random) => {
      if (rollout.step >= 12 && random.chance(0.5))
        rollout.closing = `go ${rollout.group % 40 ? flood.slice(0, 6000) : flood} end`;
    });
    const rising = (await listedIn(records)).filter(({ kinds }) => kinds.includes("rising"));
    expect(rising).toHaveLength(1);
    expect(JSON.stringify(rising).length).toBeLessThan(10_000);
  });
});
