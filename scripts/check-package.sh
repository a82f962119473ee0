#!/usr/bin/env bash
# Installs the package outside the checkout, and uses the command and the typed library there.
# `tarball` (the default) packs the working tree; `git` installs the last commit from a git URL.
set -euo pipefail

root=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
trap 'echo "check-package: failed at line $LINENO: $BASH_COMMAND" >&2' ERR

case "${1:-tarball}" in
  tarball) source=$scratch/$(cd "$root" && npm pack --silent --pack-destination "$scratch" | tail -n 1) ;;
  git) source=git+file://$root ;;
  *) echo "usage: $0 [tarball|git]" >&2 && exit 2 ;;
esac

cd "$scratch"
echo '{"private": true}' >package.json
npm install --no-audit --no-fund "$source"
cp -R "$root/fixtures/example" "$root/fixtures/plugin" "$root/test/package/consumer.mts" .
PATH=$scratch/node_modules/.bin:$PATH

[ "$(reward-audit --version)" = "$(node -p 'require("reward-audit/package.json").version')" ]
node -e 'for (const name of ["spec", "contract", "divisors", "config"]) require(`reward-audit/schemas/${name}.json`)'
[ -s node_modules/reward-audit/LICENSE ]
reward-audit spec check spr >/dev/null
reward-audit score plugin/run.jsonl --spec plugin/spec.yaml --plugin plugin/brevity.mjs >/dev/null

fdr=(--spec fdr --divisors example/divisors.yaml)
metrics() { reward-audit score "$@" "${fdr[@]}" --format json | node -p 'JSON.parse(fs.readFileSync(0)).metrics'; }
expected=$(metrics example/run.jsonl)

# Two files, so that a second thread has something to read.
head -n 100 example/run.jsonl >first.jsonl
tail -n +101 example/run.jsonl | gzip >second.jsonl.gz
[ "$(metrics first.jsonl second.jsonl.gz --threads 2)" = "$expected" ]

# Each of these loads a dependency that the bundle leaves out.
(cd "$root" && node --input-type=module - "$scratch") <<'JS'
import { readFileSync } from "node:fs";
import { parquetWriteFile } from "hyparquet-writer";

const folder = process.argv[2];
const rows = readFileSync(`${folder}/example/run.jsonl`, "utf8").trim().split("\n").map((line) => JSON.parse(line));
const text = (value) => (typeof value === "object" ? JSON.stringify(value) : value);
const columnData = Object.keys(rows[0]).map((name) => ({ name, data: rows.map((row) => text(row[name]) ?? null) }));
parquetWriteFile({ filename: `${folder}/run.parquet`, columnData });
JS
[ "$(metrics run.parquet)" = "$expected" ]
reward-audit score 'example/*.jsonl' "${fdr[@]}" --out rows.csv >/dev/null
reward-audit score rows.csv --spec logged >/dev/null
reward-audit score example/run.jsonl "${fdr[@]}" --format html >report.html
grep -q '<svg' report.html

"$root/node_modules/.bin/tsc" --strict --skipLibCheck false --module nodenext --target es2022 consumer.mts
node consumer.mjs

echo "The package works, installed from ${1:-tarball}."
