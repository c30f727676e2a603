// What a region's cells are like with the present sliders.

/**
 * The exporter has measured the cells with one parameter at a time at several values. The changes that each makes are
 * interpolated, and added up.
 * @param {RegionData} region
 * @param {Values} values
 * @returns {Traits}
 */
export function traitsOf(region, values) {
  const names = /** @type {(keyof Traits)[]} */ (Object.keys(region.traits));
  const traits = { ...region.traits };
  // JSON has null where a measurement failed.
  for (const name of names) traits[name] ??= NaN;
  for (const [key, samples] of Object.entries(region.variations)) {
    const value = Number(values[key]);
    const found = samples.findIndex(([sampled]) => sampled >= value);
    const above = found < 0 ? samples.length - 1 : found;
    const [high, atHigh] = samples[above];
    const [low, atLow] = samples[Math.max(above - 1, 0)];
    const share = high > low ? Math.min(1, (value - low) / (high - low)) : 1;
    for (const name of names) {
      const [from, to] = [atLow[name] ?? region.traits[name], atHigh[name] ?? region.traits[name]];
      traits[name] += from + share * (to - from) - region.traits[name];
    }
  }
  return traits;
}
