// Blue and orange stay apart under the common kinds of colour blindness; hatching and signs repeat what they say.
export const STYLE = `
:root {
  color-scheme: light dark;
  --page: #f6f6f3; --card: #fff; --ink: #1b1e24; --muted: #5b626e; --line: #e0e1de; --track: #eeefec;
  --success: #2166c4; --failure: #c2490a; --failure-tint: #f9c9a4; --neutral: #66738a;
  --bad: #b43d06; --doubt: #805e00; --good: #17704a; --mark: #ffe27a;
}
@media (prefers-color-scheme: dark) {
  :root {
    --page: #111318; --card: #1a1d24; --ink: #e9ebef; --muted: #a0a8b6; --line: #30353f; --track: #272b34;
    --success: #6cadff; --failure: #ff9a57; --failure-tint: #6e3a17; --neutral: #93a1b8;
    --bad: #ff9a57; --doubt: #e8c55c; --good: #62d3a0; --mark: #6b5500;
  }
}
* { box-sizing: border-box; }
body {
  margin: 0; background: var(--page); color: var(--ink); overflow-wrap: anywhere;
  font: 15px/1.45 -apple-system, BlinkMacSystemFont, "Segoe UI", Roboto, Helvetica, Arial, sans-serif;
  font-variant-numeric: tabular-nums;
}
main { max-width: 1080px; margin: 0 auto; padding: 28px 24px 56px; }
h1 { margin: 10px 0; font-size: 25px; line-height: 1.25; letter-spacing: -0.015em; }
h1 code { font-size: 0.9em; font-weight: inherit; }
h2 { margin: 30px 0 8px; font-size: 19px; }
h3 { margin: 0; font-size: 15px; }
h4 { margin: 10px 0 0; font-size: 13px; }
h4 .note { display: block; margin: 0; font-size: 12px; font-weight: 400; }
p { margin: 6px 0; }
code, pre, samp { font: 12.5px/1.5 ui-monospace, Menlo, Consolas, "Liberation Mono", monospace; }
.note { margin: 2px 0; color: var(--muted); font-size: 13px; }
.next { color: var(--muted); font-size: 13px; }
.next code { display: block; padding: 8px 10px; border-radius: 6px; background: var(--track); color: var(--ink); user-select: all; }

.bad { --tone: var(--bad); } .doubt { --tone: var(--doubt); } .good { --tone: var(--good); } .plain { --tone: var(--muted); }
/* Under a gate that passed, nothing is red. */
.pass { --bad: var(--doubt); }
.badge {
  padding: 1px 9px; border: 1px solid; border-radius: 1em; color: var(--tone);
  font-size: 12px; font-weight: 600; white-space: nowrap;
}
header { margin-bottom: 18px; padding-left: 18px; border-left: 5px solid var(--tone); }
header .badge { border-color: var(--tone); background: var(--tone); color: var(--page); font-size: 13px; }
.masthead { display: flex; justify-content: space-between; margin: 0; color: var(--muted); font-size: 13px; }

.advice { font-size: 16px; }
.facts { display: grid; grid-template-columns: max-content minmax(0, 1fr); gap: 1px 12px; margin: 10px 0 0; color: var(--muted); font-size: 13px; }
.facts dt { font-weight: 600; }
dd { margin: 0; }
.glossary { gap: 5px 12px; }

.card, .tile, .finding { border: 1px solid var(--line); border-radius: 10px; background: var(--card); }
.card { margin: 10px 0 0; padding: 14px 16px; }
.abreast { display: flex; flex-wrap: wrap; gap: 0 10px; }
.abreast > * { flex: 1 1 420px; min-width: 0; }
.answers { padding: 4px 16px; }
.answers div { display: grid; grid-template-columns: 270px minmax(0, 1fr); gap: 2px 12px; padding: 7px 0; }
.answers div + div { border-top: 1px solid var(--line); }
.answers dt { font-weight: 600; }
.tiles { display: flex; flex-wrap: wrap; gap: 10px; margin: 10px 0 0; }
.tile { flex: 1 1 230px; padding: 10px 16px; }
.tile dt { font-size: 13px; font-weight: 600; }
.tile .value + .note { display: inline-block; }
.tile .value { font-size: 22px; font-weight: 650; line-height: 1.3; }
.tile.bad { border-color: var(--tone); }
.tile.bad .value { color: var(--tone); }
.finding { margin-top: 8px; padding: 6px 16px; border-left: 4px solid var(--tone); font-size: 14px; }
.finding .title { font-size: 15px; font-weight: 600; }
.title .note { font-size: 12px; }
.behaviour { display: flex; flex-wrap: wrap; align-items: flex-start; gap: 0 24px; }
.behaviour > :first-child { flex: 100 1 380px; min-width: 0; }
.behaviour > .panels { flex: 1 1 320px; }
.behaviour h3 { margin-bottom: 6px; }
.example { margin-top: 6px; padding-top: 4px; border-top: 1px solid var(--line); }
pre { margin: 0 0 6px; padding: 6px 10px; border-radius: 6px; background: var(--track); white-space: pre-wrap; tab-size: 4; }
mark { border-radius: 3px; background: var(--mark); color: inherit; font-weight: 700; }
.excerpt details { margin: 0; }
.excerpt details pre { max-height: 70vh; overflow-y: auto; }
.excerpt details[open] + pre { display: none; }

.panels { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(100%, 290px), 1fr)); gap: 0 20px; }
.panels > div { display: flex; flex-direction: column; justify-content: space-between; }
.panels.wide { grid-template-columns: repeat(auto-fit, minmax(min(100%, 380px), 1fr)); }
.chart { display: block; width: 100%; max-width: 460px; height: auto; margin-top: 6px; overflow: visible; font-size: 12px; }
.patterns { position: absolute; }
.bar { width: 64px; height: 9px; margin-left: 8px; background: var(--track); fill: var(--neutral); }

details { margin: 6px 0; }
summary { position: relative; padding: 2px 0 2px 16px; color: var(--muted); font-size: 13px; cursor: pointer; list-style: none; }
summary::-webkit-details-marker { display: none; }
summary::before { content: "▸"; position: absolute; left: 0; }
details[open] > summary::before { content: "▾"; }
.inside { font-size: 14px; }
section:not(.card) > details .scroll { padding-right: 12px; border-radius: 10px; background: var(--card); }
section:not(.card) > details tr > :first-child { padding-left: 12px; }
ul, ol { margin: 6px 0; padding: 0; list-style: none; }
li { padding: 7px 0; border-top: 1px solid var(--line); }
li p { margin: 2px 0; }
.group { display: grid; grid-template-columns: repeat(2, minmax(0, 1fr)); gap: 0 24px; color: var(--ink); font-size: 14px; }
details:has(.group) { padding-top: 6px; border-top: 1px solid var(--line); }
.group .note { display: block; }
.group .chart { margin: 0; color: var(--muted); }
.success { color: var(--success); font-weight: 600; } .failure { color: var(--failure); font-weight: 600; }
.better { color: var(--good); }

.scroll { margin: 6px 0; overflow-x: auto; container-type: inline-size; }
.scroll > div { min-width: min-content; }
/* This line has a height only where the table is wider than its frame. */
.scroll > div::before {
  content: "scroll sideways for more columns →"; display: block; position: sticky; left: 0; overflow: hidden;
  width: 100cqw; height: 0; padding-bottom: clamp(0px, (100% - 100cqw - 1px) * 99, 20px);
  color: var(--success); font-size: 12px; font-weight: 600; text-align: right;
}
table { width: 100%; border-collapse: separate; border-spacing: 0; font-size: 13px; }
th { font-weight: 400; }
thead th { color: var(--muted); vertical-align: bottom; overflow-wrap: break-word; max-width: 200px; }
th, td { padding: 5px 0 5px 14px; text-align: right; }
tbody th, td { border-top: 1px solid var(--line); }
td { white-space: nowrap; }
tbody th { max-width: min(460px, 50vw); overflow-wrap: break-word; white-space: pre-wrap; }
/* The names stay while the figures scroll. */
tr > :first-child { position: sticky; left: 0; min-width: 110px; padding: 5px 6px 5px 0; background: var(--card); text-align: left; }
.words tr > :last-child { min-width: 190px; padding-left: 24px; text-align: left; white-space: normal; }

@media (max-width: 640px) {
  main { padding: 16px 10px 40px; }
  h1 { font-size: 20px; }
  header { padding-left: 12px; }
  .card, .tile, .finding { padding-inline: 12px; }
  .answers div, .group { grid-template-columns: minmax(0, 1fr); }
  th, td, .words tr > :last-child { padding-left: 8px; }
  tr > :first-child { min-width: 96px; padding-left: 0; }
  .words tr > :last-child { min-width: 170px; }
  .bar { display: block; width: 48px; height: 5px; margin: 0 0 0 auto; }
  /* Charts shrink with the screen, so their text is set larger. */
  .chart[width="400"] { font-size: 15px; }
}
@media print {
  body { background: none; print-color-adjust: exact; }
  main { padding: 0; }
  .tile, .finding, .panels > div, .abreast > .card, tr, summary { break-inside: avoid; }
  h2, h3 { break-after: avoid; }
  .scroll { overflow: visible; }
  .scroll > div::before { display: none; }
  .finding details::details-content, details:has(.finding)::details-content { content-visibility: visible; }
}
`;
