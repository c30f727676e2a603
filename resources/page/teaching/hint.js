// Finds where a click would start reentry, by the rule of core/cardiac/teaching/refractory_map.cpp.
import { placeAt } from "../solver/grid.js";
import { NO_TISSUE } from "../solver/solver.js";

/** @import {Run} from "../solver/run.js" */

/**
 * The place on a wave's back that is nearest to the middle of the sheet, with the radius of a stimulus in nodes.
 * @param {Run} run
 * @returns {{node: Pair, radius: number} | null}
 */
export function placeForReentry(run) {
  const { summary, tissue } = run;
  const { grid } = tissue.data;
  if (run.state.tracks.some((track) => track.counts) || run.replies.openWatches().length > 0) return null;
  const wavelength = tissue.traits[0].wavelength * Math.sqrt(Number(tissue.state.values["tissue.diffusion"]));
  const radius = (0.32 * wavelength) / grid.spacing;
  /** @type {(x: number, y: number) => number} */
  const refractoryAt = (x, y) => {
    const index = 4 * placeAt(grid, Math.round(x), Math.round(y));
    return index < 0 || summary[index] === NO_TISSUE ? NaN : summary[index + 2];
  };
  /** @type {(x: number, y: number, reach: number) => boolean} One wave's back, and nothing else, crosses the circle. */
  const hasPlainBack = (x, y, reach) => {
    const round = Array.from({ length: 16 }, (_, index) =>
      refractoryAt(x + reach * Math.cos((Math.PI * index) / 8), y + reach * Math.sin((Math.PI * index) / 8)),
    );
    const changes = round.filter((value, index) => value > 0 !== round[(index + 1) % 16] > 0).length;
    const ready = round.filter((value) => value <= 0).length;
    return !round.includes(NaN) && changes === 2 && Math.min(ready, 16 - ready) >= 5;
  };
  // Nearer to an edge, the ends of the new wave would leave the sheet before they had turned.
  const margin = Math.floor(Math.max(0.3 * Math.min(grid.nx, grid.ny), 1.75 * radius));
  let [best, least] = [/** @type {Pair | null} */ (null), Infinity];
  for (let y = margin; y < grid.ny - margin; ++y) {
    for (let x = margin; x < grid.nx - margin; ++x) {
      const distance = Math.hypot(x - grid.nx / 2, y - grid.ny / 2);
      if (distance >= least || !(refractoryAt(x, y) <= 0)) continue;
      const beside = [refractoryAt(x - 1, y), refractoryAt(x + 1, y), refractoryAt(x, y - 1), refractoryAt(x, y + 1)];
      const index = 4 * placeAt(grid, x, y);
      if (!beside.some((value) => value > 0) || summary[index] > summary[index + 1] + 0.5) continue;
      if (hasPlainBack(x, y, radius / 2) && hasPlainBack(x, y, radius)) [best, least] = [[x, y], distance];
    }
  }
  return best && { node: best, radius };
}
