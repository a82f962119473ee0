// `data` names a file of generate/datasets.js. `ours` and `rival` are the arguments of the two programs.
export const SPR = "--spec spr --divisors DIVISORS";

/** DuckDB's side looks for no phrases, so these leave them out too. cases.js times what they add. */
const FIGURES_ONLY = "--no-behaviours --format json";

export const REPORTS = {
  data: "reports.jsonl",
  ours: `score INPUT ${SPR} --format json`,
  rival: "reports INPUT DIVISORS",
};
export const FLAT = { data: "flat.jsonl", ours: "score INPUT --spec logged --format json", rival: "flat INPUT" };

/** `leastGain` is the least speed as a multiple of release 0.2.0's, for `--against`. */
export const WORKLOADS = {
  transcripts: {
    data: "transcripts.jsonl",
    ours: `score INPUT ${SPR} ${FIGURES_ONLY}`,
    rival: "transcripts INPUT DIVISORS",
    rollouts: 96_000,
    leastGain: 1.5,
  },
  dump: {
    data: "dump.jsonl",
    ours: `score INPUT --spec logged ${FIGURES_ONLY}`,
    rival: "dump INPUT",
    rollouts: 512_000,
    leastGain: 1.6,
  },
  reports: { ...REPORTS, rollouts: 2_000_000, leastGain: 1.75 },
  harbor: {
    data: "harbor",
    ours: `${REPORTS.ours} --families FAMILIES`,
    rival: "harbor INPUT DIVISORS FAMILIES",
    rollouts: 20_000,
    leastGain: 1.5,
  },
  flat: { ...FLAT, rollouts: 16_000_000, leastGain: 2.25 },
  "cold-start": { ...REPORTS, rollouts: 4352, leastGain: 1.25 },
};

/** Ten times the input may cost at most this many times the time. */
export const GROWTH_LIMIT = 12;
