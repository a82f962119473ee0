import binary from "./binary.yaml";
import eval8 from "./eval8.yaml";
import experiment from "./experiment.yaml";
import fdr from "./fdr.yaml";
import logged from "./logged.yaml";
import paper from "./paper.yaml";
import passFraction from "./pass_fraction.yaml";
import pprs from "./pprs.yaml";
import rubric from "./rubric.yaml";
import spr from "./spr.yaml";
import verificationProgress from "./verification_progress.yaml";

/** Name to YAML text. */
export const BUILT_IN_SPECS: ReadonlyMap<string, string> = new Map([
  ["logged", logged],
  ["rubric", rubric],
  ["binary", binary],
  ["pass_fraction", passFraction],
  ["fdr", fdr],
  ["spr", spr],
  ["pprs", pprs],
  ["paper", paper],
  ["experiment", experiment],
  ["eval8", eval8],
  ["verification_progress", verificationProgress],
]);
