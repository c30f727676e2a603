// Says what came of each round stimulus, by the rule of core/cardiac/teaching/stimulus_replies.cpp: it watches rays
// that lead away from it, and a ray has conducted if a node near the stimulus fires, and then one farther out.
import { placeAt } from "../solver/grid.js";

/** @import {Run} from "../solver/run.js" */
/** @typedef {{place: number, potential: number, fired: number}} RayEnd */
/**
 * @typedef {object} Watch
 * @property {Pair} node
 * @property {number} radius In nodes.
 * @property {number} until When it is decided at the latest, and afterwards when it was.
 * @property {keyof REPLY_TEXTS} withoutWave The reply if no wave leaves.
 * @property {boolean} hadFront Another wave's front was there already.
 * @property {RayEnd[][]} rays The inner and the outer end of each.
 * @property {keyof REPLY_TEXTS} reply
 */

export const REPLY_TEXTS = {
  none: "",
  "too-weak": "Too weak: no wave",
  refractory: "Still refractory: no wave",
  "relatively-refractory": "Too weak while relatively refractory",
  "full-wave": "A full wave",
  "blocked-one-way": "Blocked one way",
  "met-wave": "Ran into another wave",
};
const FIRED_ABOVE = -40;
const RAY_DIRECTIONS = 12;

export class Replies {
  /** @param {Run} run */
  constructor(run) {
    this.run = run;
  }

  /**
   * -1 if there is no tissue there.
   * @param {Pair} point In nodes.
   */
  tissueAt([x, y]) {
    const { tissue } = this.run;
    const place = placeAt(tissue.data.grid, Math.round(x), Math.round(y));
    return tissue.isTissue(place) ? place : -1;
  }

  /**
   * Each starts on the rim of the stimulus and walks away from it through the tissue, so that it follows a ring.
   * @param {Pair} middle
   * @param {number} radius In nodes.
   * @returns {number[][]}
   */
  raysFrom(middle, radius) {
    const { data, state } = this.run.tissue;
    const stride = Math.max(1, (2.5 * Math.sqrt(Number(state.values["tissue.diffusion"]))) / data.grid.spacing);
    const count = data.grid.ny > 1 ? RAY_DIRECTIONS : 2;
    /** @type {(from: Pair, distance: number) => Pair[]} */
    const around = ([x, y], distance) =>
      Array.from({ length: count }, (_, index) => (2 * Math.PI * index) / count)
        .map((angle) => /** @type {Pair} */ ([x + distance * Math.cos(angle), y + distance * Math.sin(angle)]))
        .filter((point) => this.tissueAt(point) >= 0);
    /** @param {Pair} point */
    const reach = ([x, y]) => Math.hypot(x - middle[0], y - middle[1]);
    return around(middle, radius).flatMap((start) => {
      const path = [start];
      for (let step = 0; step < 5; ++step)
        path.push(
          around(path[step], stride).reduce((best, next) => (reach(next) > reach(best) ? next : best), path[step]),
        );
      // One that has come to a dead end has no room for a wave.
      return reach(path[5]) > radius + 4 * stride ? [[this.tissueAt(path[2]), this.tissueAt(path[5])]] : [];
    });
  }

  /**
   * Call it before the stimulus begins.
   * @param {StimulusData} stimulus
   */
  watch({ where, radius, period, duration, starts, strength }) {
    const { run } = this;
    const { tissue, state } = run;
    if (radius === 0 || period > 0 || starts.length > 1 || strength < 0 || String(where.from) !== String(where.to)) {
      // The waves of any other kind of stimulus would be taken for replies.
      state.watches = state.watches.filter(({ reply }) => reply !== "none");
      return;
    }
    const summary = run.readSummary();
    const middle = this.tissueAt(where.from);
    const rays = this.raysFrom(where.from, radius / tissue.data.grid.spacing);
    if (middle < 0 || rays.length === 0) return;
    const [, , refractory, readiness] = summary.subarray(4 * middle);
    const whenReady = readiness < 0.9 ? "relatively-refractory" : "too-weak";
    state.watches.splice(0, state.watches.length - 3);
    state.watches.push({
      node: where.from,
      radius: radius / tissue.data.grid.spacing,
      until: run.time + duration + 60,
      withoutWave: refractory > 0 ? "refractory" : whenReady,
      hadFront: [middle, ...rays.flat()].some((place) => summary[4 * place] > summary[4 * place + 1] + 5),
      rays: rays.map((ends) => ends.map((place) => ({ place, potential: summary[4 * place], fired: Infinity }))),
      reply: "none",
    });
  }

  openWatches() {
    return this.run.state.watches.filter(({ reply }) => reply === "none");
  }

  watchedPlaces() {
    return this.openWatches().flatMap(({ rays }) => rays.flat().map(({ place }) => place));
  }

  /** @param {Map<number, number>} potentials Those of watchedPlaces(), at the run's present time. */
  record(potentials) {
    for (const watch of this.openWatches()) {
      for (const end of watch.rays.flat()) {
        const now = potentials.get(end.place) ?? NaN;
        if (end.fired === Infinity && end.potential < FIRED_ABOVE && now >= FIRED_ABOVE) end.fired = this.run.time;
        end.potential = now;
      }
      this.decide(watch);
    }
  }

  /** @param {Watch} watch */
  decide(watch) {
    const outwards = watch.rays.filter(([inner, outer]) => inner.fired <= outer.fired);
    const inwards = watch.rays.filter((ray) => !outwards.includes(ray));
    const conducted = outwards.filter(([, outer]) => outer.fired < Infinity).length;
    // A wave that comes from outside fires a ray's outer node first, before the stimulus's own has set out.
    const hasMetWave =
      watch.hadFront ||
      Math.min(...inwards.map(([, outer]) => outer.fired)) < Math.min(...outwards.map(([inner]) => inner.fired));
    if (conducted < watch.rays.length && !hasMetWave && this.run.time < watch.until) return;
    if (hasMetWave && watch.withoutWave !== "refractory") watch.reply = "met-wave";
    else if (hasMetWave || conducted === 0) watch.reply = watch.withoutWave;
    else watch.reply = conducted === watch.rays.length ? "full-wave" : "blocked-one-way";
    watch.until = this.run.time;
  }

  /** The last reply, for as long as it is shown. */
  latest() {
    const watch = this.run.state.watches.at(-1);
    return watch && this.run.time <= watch.until + 400 ? watch : null;
  }
}
