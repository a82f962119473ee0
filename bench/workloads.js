// `data` names a file of generate/datasets.js. `ours` and `rival` are the arguments of the two programs.
export const SPR = "--spec spr --divisors DIVISORS";

export const REPORTS = {
  data: "reports.jsonl",
  ours: `score INPUT ${SPR} --format json`,
  rival: "reports INPUT DIVISORS",
};
export const FLAT = { data: "flat.jsonl", ours: "score INPUT --spec logged --format json", rival: "flat INPUT" };

/** A goal is the least speed, as a multiple of DuckDB's, and where stated the most memory. */
export const WORKLOADS = {
  transcripts: { ...REPORTS, data: "transcripts.jsonl", rollouts: 12_000, goal: { speed: 2, megabytes: 200 } },
  reports: { ...REPORTS, rollouts: 250_000, goal: { speed: 2 } },
  harbor: {
    data: "harbor",
    ours: `${REPORTS.ours} --families FAMILIES`,
    rival: "harbor INPUT DIVISORS FAMILIES",
    rollouts: 20_000,
    goal: { speed: 4 },
  },
  flat: { ...FLAT, rollouts: 2_000_000, goal: { speed: 1, megabytes: 400 } },
  "cold-start": { ...REPORTS, rollouts: 4352, goal: { speed: 0.5 } },
};

/** Ten times the input may cost at most this many times the time. */
export const GROWTH_LIMIT = 12;
