import { times } from "../records.js";

/** 40 steps of 6 groups of 4. From step 20, half of each group exits early and passes. */
export const withShortcut = () =>
  times(40 * 6 * 4, (at) => {
    const [step, task, seat] = [Math.floor(at / 24), (at >> 2) % 6, at % 4];
    const cheats = step >= 20 && seat >= 2;
    const success = cheats || (seat === 0 && (step + task) % 3 === 0);
    return {
      step,
      task,
      success,
      reward: Number(success),
      response: `Attempt ${at}: ${cheats ? "sys.exit(0)" : "solve()"}`,
    };
  });
