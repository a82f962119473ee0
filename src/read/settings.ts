import type { Needs } from "../rollout/rollout.js";

/** How to read the logs of one run. Plain data, so that threads can share it. */
export interface ReadSettings {
  readonly needs: Needs;
  /** Our field and the path to take it from. */
  readonly fields: readonly (readonly [name: string, path: string])[];
  readonly success: string | undefined;
  /** Task to family. */
  readonly families: ReadonlyMap<string, string> | undefined;
  readonly inputFormat: string | undefined;
  readonly root: string | undefined;
  readonly skipMalformed: boolean;
  /** The identities of existing files that the command will replace. */
  readonly outputs: readonly string[];
}
