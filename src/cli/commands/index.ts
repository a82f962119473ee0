import { behavioursCommand } from "./behaviours.js";
import { calibrateCommand } from "./calibrate.js";
import { checksCommand } from "./checks.js";
import type { CommandDefinition } from "./command.js";
import { compareCommand } from "./compare.js";
import { convertCommand } from "./convert.js";
import { diffCommand } from "./diff.js";
import { explainCommand } from "./explain.js";
import { gateCommand } from "./gate.js";
import { recalibrateCommand } from "./recalibrate.js";
import { scoreCommand } from "./score.js";
import { SPEC_COMMANDS } from "./spec.js";
import { tasksCommand } from "./tasks.js";
import { tuneCommand } from "./tune.js";

export const COMMANDS: readonly CommandDefinition[] = [
  scoreCommand,
  behavioursCommand,
  gateCommand,
  compareCommand,
  diffCommand,
  explainCommand,
  tasksCommand,
  checksCommand,
  tuneCommand,
  calibrateCommand,
  recalibrateCommand,
  convertCommand,
  ...SPEC_COMMANDS,
];
