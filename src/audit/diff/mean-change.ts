export interface MeanChange {
  readonly value: number | null;
  /** 95%. Null with fewer than two tasks. */
  readonly interval: [low: number, high: number] | null;
}

/** Student's 97.5th percentile: tabulated where the series in 1 / degrees (Abramowitz and Stegun 26.7.5) is poor. */
function studentQuantile(degrees: number): number {
  const series = 1.959964 + (2.372271 + (2.822499 + (2.55585 + 1.589534 / degrees) / degrees) / degrees) / degrees;
  return [12.706205, 4.302653, 3.182446, 2.776445][degrees - 1] ?? series;
}

/** The mean of each task's difference, with a paired t interval that stays within ±`limit`. NaN is no difference. */
export function meanChange(byTask: Float64Array, limit = Infinity): MeanChange {
  // Sorted, so that the order of the records cannot change the last digit.
  const differences = byTask.filter((difference) => !Number.isNaN(difference)).sort();
  const count = differences.length;
  if (count === 0) return { value: null, interval: null };
  const value = differences.reduce((sum, difference) => sum + difference, 0) / count;
  if (count === 1) return { value, interval: null };
  const variance = differences.reduce((sum, difference) => sum + (difference - value) ** 2, 0) / (count - 1);
  const half = studentQuantile(count - 1) * Math.sqrt(variance / count);
  return { value, interval: [Math.max(-limit, value - half), Math.min(limit, value + half)] };
}
