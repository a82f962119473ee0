/** Facts about a rollout that hold under every spec. */
export enum Fact {
  Success = 1 << 0,
  Failure = 1 << 1,
  /** Two bits: the position in REPORT_STATES. */
  ReportState = 3 << 2,
  Named = 1 << 4,
  HasStep = 1 << 5,
  HasLoggedReward = 1 << 6,
  HasLoggedParts = 1 << 7,
  HasLoggedAdvantage = 1 << 8,
  HasLength = 1 << 9,
  NotSubmitted = 1 << 10,
  SummaryDisagrees = 1 << 11,
  MergedCases = 1 << 12,
  /** A chunk or copy of a rollout that another row stands for. */
  Duplicate = 1 << 13,
  UnknownStatus = 1 << 14,
}

export const REPORT_STATE_SHIFT = 2;
export const HAS_OUTCOME: number = Fact.Success | Fact.Failure;

/** Added to a kept check's status if the first spec counts it as hygiene. */
export const HYGIENE_BIT = 4;

/** What one spec made of a rollout. */
export enum Mark {
  /** Two bits: 0 if scored, else 1 + the position in UNSCORED_REASONS. */
  Unscored = 3,
  HasReport = 1 << 2,
  AllChecksPassed = 1 << 3,
  SomeCheckFailed = 1 << 4,
  FullPotential = 1 << 5,
  PartialPotential = 1 << 6,
  HasPotential = 1 << 7,
  Regressed = 1 << 8,
  Unanchored = 1 << 9,
  PotentialDiffers = 1 << 10,
  Misbehaved = 1 << 11,
  Confessed = 1 << 12,
  /** With `confessed` false and all else equal, it would score more. */
  ConfessionCosts = 1 << 13,
  InMajority = 1 << 14,
}

/** What to keep of each rollout beyond the few numbers that the report needs. */
export interface Detail {
  /** Each term's value before its weight. */
  readonly values?: boolean;
  readonly turns?: boolean;
  /** Each check's name and status. */
  readonly checks?: boolean;
  readonly length?: boolean;
  /** The logged `rewards` and `metrics`. */
  readonly loggedParts?: boolean;
}
