import type { Report } from "../../../audit/report.js";
import type { Content } from "../markup.js";
import { componentCard } from "./components.js";
import { distributionCard } from "./distribution.js";
import { familyCard } from "./families.js";
import { stallCard } from "./stalls.js";
import { stepCard } from "./steps.js";

const CARDS = [distributionCard, familyCard, componentCard, stepCard, stallCard];

/** Each chart puts the reports on shared scales, and is left out if they give it nothing to show. */
export function chartCards(reports: readonly Report[]): Content[] {
  return CARDS.map((draw) => draw(reports));
}
