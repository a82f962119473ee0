// Use `Totals` of totals.ts, which makes its own pass.
import type { Group } from "../../run/group.js";
import type { Run } from "../../run/run.js";

export { Totals } from "./totals.js";

export function measureGroups(_run: Run, _aggregates: readonly [{ add(group: Group): void }, unknown]): void {}
