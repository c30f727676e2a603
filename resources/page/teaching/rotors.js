// Finds the tips of spirals, and follows them. A tip is where the potential and its lagging average both have one level.
import { placeAt } from "../solver/grid.js";
import { NO_TISSUE } from "../solver/solver.js";

/** @typedef {{node: Pair, sense: number}} Tip */
/** @typedef {Tip & {countsFrom: number, seen: number, counts: boolean, trail: [...Pair, number][]}} Track */

/**
 * @param {GridData} grid
 * @param {Float32Array} summary
 * @param {number} level
 * @returns {Tip[]}
 */
export function findTips(grid, summary, level) {
  const tips = [];
  const corners = new Int32Array(4);
  for (let y = 0; y < grid.ny; ++y) {
    for (let x = 0; x < grid.nx; ++x) {
      corners[0] = 4 * placeAt(grid, x, y);
      corners[1] = 4 * placeAt(grid, x + 1, y);
      corners[2] = 4 * placeAt(grid, x + 1, y + 1);
      corners[3] = 4 * placeAt(grid, x, y + 1);
      let sense = 0;
      // Count the crossings of the half axis on which the lag is at the level and the potential above it.
      for (let corner = 0; corner < 4; ++corner) {
        const from = corners[corner];
        const to = corners[(corner + 1) % 4];
        if (from < 0 || summary[from] === NO_TISSUE) sense = NaN;
        const lagFrom = summary[from + 1] - level;
        const lagTo = summary[to + 1] - level;
        if (lagFrom < 0 === lagTo < 0) continue;
        const cross = (summary[from] - level) * lagTo - (summary[to] - level) * lagFrom;
        sense += Number(lagFrom < 0 && cross > 0) - Number(lagTo < 0 && cross < 0);
      }
      if (sense) tips.push({ node: /** @type {Pair} */ ([x + 0.5, y + 0.5]), sense });
    }
  }
  return tips;
}

/**
 * Joins the tips of this moment to the tracks so far. A long core sheds pairs of tips that soon cancel, so one that is
 * born beside a rotor has to last longer before it counts.
 * @param {Track[]} tracks
 * @param {Tip[]} tips
 * @param {number} time
 * @param {TissueData} tissue
 * @param {Values} values
 * @returns {Track[]}
 */
export function followTips(tracks, tips, time, { grid }, values) {
  const nearby = Math.max((2 * Math.sqrt(Number(values["tissue.diffusion"]) / 0.1)) / grid.spacing, 3);
  const life = Number(values["tips.shortest_life"]);
  /** @type {(a: Tip, b: Tip) => number} */
  const apart = (a, b) => Math.hypot(a.node[0] - b.node[0], a.node[1] - b.node[1]);
  const free = new Set(tips);
  for (const tip of free) {
    const twin = [...free].find((other) => other.sense !== tip.sense && apart(tip, other) < nearby);
    if (twin) for (const one of [tip, twin]) free.delete(one);
  }
  /** @type {Track[]} */
  const next = [];
  // The oldest choose first, so that an offshoot never takes its parent's tip.
  for (const track of tracks) {
    const [tip] = [...free]
      .filter(({ sense }) => sense === track.sense)
      .sort((a, b) => apart(track, a) - apart(track, b));
    if (!tip || apart(track, tip) > 8 * nearby) continue;
    free.delete(tip);
    const trail = track.trail.filter(([, , seen]) => seen > time - Number(values["tips.trail"]));
    next.push({
      ...track,
      ...tip,
      seen: time,
      counts: time >= track.countsFrom,
      trail: [...trail, [...tip.node, time]],
    });
  }
  const born = [...free].map((tip) => {
    const isOffshoot = next.some((track) => apart(track, tip) < 8 * nearby);
    const countsFrom = time === 0 ? 0 : time + (isOffshoot ? 10 : 1) * life;
    return { ...tip, countsFrom, seen: time, counts: time >= countsFrom, trail: [] };
  });
  return [...next, ...born];
}
