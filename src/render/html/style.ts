// Blue and orange stay apart under the common kinds of colour blindness; hatching and signs repeat what they say.
export const STYLE = `
:root {
  color-scheme: light dark;
  --page: #f6f6f3; --card: #fff; --ink: #1b1e24; --muted: #5b626e; --line: #e0e1de; --track: #eeefec;
  --success: #2166c4; --failure: #c2490a; --failure-tint: #f9c9a4; --neutral: #66738a;
  --bad: #b43d06; --doubt: #805e00; --good: #17704a;
}
@media (prefers-color-scheme: dark) {
  :root {
    --page: #111318; --card: #1a1d24; --ink: #e9ebef; --muted: #a0a8b6; --line: #30353f; --track: #272b34;
    --success: #6cadff; --failure: #ff9a57; --failure-tint: #6e3a17; --neutral: #93a1b8;
    --bad: #ff9a57; --doubt: #e8c55c; --good: #62d3a0;
  }
}
* { box-sizing: border-box; }
body {
  margin: 0; background: var(--page); color: var(--ink); overflow-wrap: anywhere;
  font: 15px/1.45 -apple-system, BlinkMacSystemFont, "Segoe UI", Roboto, Helvetica, Arial, sans-serif;
  font-variant-numeric: tabular-nums;
}
main { max-width: 1000px; margin: 0 auto; padding: 28px 24px 56px; }
h1 { margin: 10px 0; font-size: 25px; line-height: 1.25; letter-spacing: -0.015em; }
h2 { margin: 22px 0 8px; font-size: 15px; }
h3 { margin: 14px 0 2px; font-size: 14px; }
p { margin: 6px 0; }
code { font: 12.5px/1.5 ui-monospace, Menlo, Consolas, "Liberation Mono", monospace; }
.note { margin: 2px 0; color: var(--muted); font-size: 13px; }
.next { color: var(--muted); font-size: 13px; }
.next code { display: block; padding: 8px 10px; border-radius: 6px; background: var(--track); color: var(--ink); user-select: all; }

.bad { --tone: var(--bad); } .doubt { --tone: var(--doubt); } .good { --tone: var(--good); } .plain { --tone: var(--muted); }
.badge {
  padding: 1px 9px; border: 1px solid; border-radius: 1em; color: var(--tone);
  font-size: 12px; font-weight: 600; white-space: nowrap;
}
header { padding-left: 18px; border-left: 5px solid var(--tone); }
header .badge { border-color: var(--tone); background: var(--tone); color: var(--page); font-size: 13px; }
.masthead { display: flex; justify-content: space-between; margin: 0; color: var(--muted); font-size: 13px; }

.card, .tile, .held, details { border: 1px solid var(--line); border-radius: 10px; background: var(--card); }
.tiles { display: flex; flex-wrap: wrap; gap: 8px; margin: 0; }
.tile { flex: 1 1 160px; padding: 9px 14px; }
.tile dt { font-size: 13px; }
.tile dd { margin: 0; }
.tile .value { font-size: 22px; font-weight: 650; line-height: 1.3; }
.tile.bad { border-color: var(--tone); }
.tile.bad .value { color: var(--tone); }
.tile .badge { margin-left: 4px; vertical-align: 4px; }
.rows { display: grid; grid-template-columns: repeat(2, minmax(0, 1fr)); gap: 12px; margin-top: 12px; }
.columns { columns: 2; gap: 12px; margin-top: 12px; }
.columns .card { margin-bottom: 12px; break-inside: avoid; }
header + .rows, section + .columns { margin-top: 20px; }
.card { padding: 14px 16px; }
.card h2 { margin: 0; }
.card > :last-child { margin-bottom: 0; }

.chart { display: block; width: 100%; max-width: 460px; height: auto; margin-top: 8px; overflow: visible; font-size: 12px; }
.patterns { position: absolute; }

details { margin-top: 6px; }
summary { position: relative; padding: 10px 14px 10px 32px; cursor: pointer; list-style: none; }
summary::-webkit-details-marker { display: none; }
summary::before { content: "▸"; position: absolute; left: 14px; color: var(--muted); }
details[open] > summary::before { content: "▾"; }
summary .badge { margin-right: 4px; }
.inside { padding: 0 14px 10px 32px; font-size: 14px; }
ul, ol { margin: 6px 0; padding: 0; list-style: none; }
li { padding: 7px 0; border-top: 1px solid var(--line); }
li p { margin: 2px 0; }
.held { margin: 6px 0 0; padding: 10px 14px 10px 32px; }
.group { display: grid; grid-template-columns: repeat(2, minmax(0, 1fr)); gap: 0 24px; align-items: center; }
.group .note { display: block; }
.group .chart { margin: 0; }
.success { color: var(--success); font-weight: 600; } .failure { color: var(--failure); font-weight: 600; }

.scroll { margin-top: 6px; overflow-x: auto; }
table { width: 100%; border-collapse: collapse; font-size: 13px; overflow-wrap: normal; }
th { color: var(--muted); font-weight: 500; }
th, td { padding: 5px 0 5px 14px; text-align: right; }
td { border-top: 1px solid var(--line); white-space: nowrap; }
tr > :first-child { padding-left: 0; text-align: left; white-space: normal; }

@media (max-width: 800px) {
  .rows, .group { grid-template-columns: minmax(0, 1fr); }
  .columns { columns: 1; }
}
@media (max-width: 480px) {
  main { padding: 16px 10px 40px; }
  h1 { font-size: 20px; }
  header { padding-left: 12px; }
  .card, .tile { padding: 10px 12px; }
  .inside { padding-left: 14px; }
  /* Charts shrink with the screen, so their text is set larger. */
  .chart { font-size: 14px; }
}
@media print {
  .card, .tile, details { break-inside: avoid; }
}
`;
