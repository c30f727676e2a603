// Drives a tissue through its events, and records its traces. The order within a tick is that of core/simulation/run.h:
// the sample, then the events whose condition holds, then those that are due.
import { Replies } from "../teaching/replies.js";
import { findTips, followTips } from "../teaching/rotors.js";
import { evaluate } from "./expressions.js";
import { nodeOfPlace, placeAt, placesIn } from "./grid.js";
import { MOST_SAMPLED_TICKS, NO_TISSUE } from "./solver.js";
import { Tissue } from "./tissue.js";

/** @import {Graphics} from "./graphics.js" */
/** @import {Track} from "../teaching/rotors.js" */
/** @import {Watch} from "../teaching/replies.js" */
/** @typedef {Record<string, number>} Row A sample, by the columns of series.csv. */

export const PROBE_COUNT = 8;
/** The whole field is read for rotors this often, in ms. */
const SURVEY_INTERVAL = 10;
const KEPT_MILLISECONDS = 10000;

export class Run {
  /**
   * @param {Graphics} graphics
   * @param {TissueData} data
   * @param {number} ticksPerMs
   * @param {"original" | "copy"} side
   * @param {EventData[]} events
   */
  constructor(graphics, data, ticksPerMs, side, events) {
    this.tissue = new Tissue(graphics, data, 1 / ticksPerMs);
    this.ticksPerMs = ticksPerMs;
    this.side = side;
    /** All that a snapshot needs besides the tissue. */
    this.state = {
      tick: 0,
      /** @type {EventData[]} Those that are still to come, in order. */
      events: [],
      /** @type {{event: EventData, previous: number}[]} */
      waiting: [],
      /** @type {(Pair | null)[]} */
      probes: Array(PROBE_COUNT).fill(null),
      /** @type {Track[]} */
      tracks: [],
      /** @type {Watch[]} */
      watches: [],
    };
    /** @type {Row[]} */
    this.rows = [];
    this.replies = new Replies(this);
    /** The potential, its lag, how refractory and how ready each node was at the last survey. */
    this.summary = new Float32Array(0);
    this.survey();
    this.record(0);
    this.post(events);
  }

  get time() {
    return this.state.tick / this.ticksPerMs;
  }

  /** @param {number} time */
  tickAt(time) {
    return Math.ceil(time * this.ticksPerMs - 1e-4);
  }

  /**
   * A stimulus may start between ticks, so it is taken up at the tick before.
   * @param {EventData} event
   */
  tickOf({ time, action }) {
    return action.kind === "stimulate" ? Math.floor(time * this.ticksPerMs + 1e-4) : this.tickAt(time);
  }

  /** @param {EventData[]} events Their times count from the start of the run. */
  post(events) {
    const own = events.filter(({ side }) => side === "both" || side === this.side);
    this.state.events = [...this.state.events, ...own].sort((a, b) => this.tickOf(a) - this.tickOf(b));
    this.applyDueEvents();
  }

  applyDueEvents() {
    const { state } = this;
    while (state.events.length > 0 && this.tickOf(state.events[0]) <= state.tick) {
      const [event] = state.events.splice(0, 1);
      if (event.condition) state.waiting.push({ event, previous: NaN });
      else this.apply(event);
    }
  }

  applyMetConditions() {
    const row = this.rows[this.rows.length - 1];
    const met = this.state.waiting.filter((entry) => {
      if (!entry.event.condition) return false;
      const { column, level, rising } = entry.event.condition;
      const [before, now] = [entry.previous, row[column]];
      entry.previous = now;
      return rising ? before < level && now >= level : before > level && now <= level;
    });
    this.state.waiting = this.state.waiting.filter((entry) => !met.includes(entry));
    for (const { event } of met) this.apply(event);
  }

  /** @param {EventData} event */
  apply({ time, action }) {
    const { tissue, state } = this;
    switch (action.kind) {
      case "stimulate":
        for (const offset of action.starts)
          tissue.state.stimuli.push({
            ...action,
            starts: [],
            start: Math.max(time, this.time) + offset,
            stopped: Infinity,
          });
        return this.replies.watch(action);
      case "stop":
        return tissue.stop(({ protocol }) => action.protocol === "all" || action.protocol === protocol, this.time);
      case "paint":
        return tissue.paint(action.where, action.label);
      case "erase":
        if (action.paint) tissue.paint(action.where);
        if (action.pacemakers) tissue.stopPacemakers(action.where, this.time);
        if (action.probes) this.eraseProbes(action.where);
        return;
      case "probe":
        if (state.probes.includes(null)) state.probes[state.probes.indexOf(null)] = action.node;
        return;
      case "set":
        return tissue.set(action.values);
      case "rest":
        state.tracks = [];
        state.watches = [];
        return tissue.putToRest();
      case "unblock":
        return tissue.unblock();
      case "cancel":
        state.waiting = [];
    }
  }

  /** @param {Patch} where */
  eraseProbes(where) {
    const { grid } = this.tissue.data;
    const places = placesIn(grid, where);
    this.state.probes = this.state.probes.map((node) => (node && places.has(placeAt(grid, ...node)) ? null : node));
  }

  /** The nodes that have a trace, by its column. The centre comes last. */
  tracedPlaces() {
    const { tissue } = this;
    const { nx, ny } = tissue.data.grid;
    tissue.refresh();
    /** @type {Map<string, number>} */
    const places = new Map();
    this.state.probes.forEach((node, index) => {
      if (!node) return;
      const place = tissue.nearestPlace(node, (other) => tissue.cells[other] >= 0);
      places.set(`Vm_probe${index + 1}_mV`, place);
    });
    const centre = tissue.nearestPlace([(nx - 1) >> 1, (ny - 1) >> 1], (place) => tissue.isTissue(place));
    return places.set("Vm_centre_mV", centre);
  }

  /** The first probe, or else the centre: the trace that notes and currents are about. */
  mainTrace() {
    const places = this.tracedPlaces();
    const column = places.has("Vm_probe1_mV") ? "Vm_probe1_mV" : "Vm_centre_mV";
    return { column, place: places.get(column) ?? 0 };
  }

  /**
   * A current is what the rate of the potential gains if that current is blocked.
   * @param {number} place
   * @param {Float32Array} values The node's states.
   * @returns {Row}
   */
  currentsAt(place, values) {
    const { regions, rate, currents } = this.tissue.data;
    const region = regions[this.tissue.cells[place]];
    if (region?.model !== regions[0].model) return {};
    const constants = this.tissue.constantsOf(this.tissue.cells[place]);
    region.factors.forEach(({ constant }, index) => (constants[constant] *= values[region.rest.length + index]));
    const states = [(values[0] - rate.offset) / rate.factor, ...values.subarray(1)];
    /** @param {number} blocked */
    const rateWithout = (blocked) =>
      evaluate(rate.expressions, { constants: constants.map((value, i) => (i === blocked ? 0 : value)), states })[0];
    const whole = rateWithout(-1);
    return Object.fromEntries(
      currents.map(({ key, constant }) => [key, rate.factor * (rateWithout(constant) - whole)]),
    );
  }

  /**
   * Steps through so many ticks, with a sample after each. With 0, it samples this moment.
   * @param {number} ticks
   */
  record(ticks) {
    const { tissue, state } = this;
    const { solver } = tissue;
    const traced = [...this.tracedPlaces()];
    const main = this.mainTrace().place;
    const watched = this.replies.watchedPlaces();
    /** @type {(place: number, layer?: number) => [...Pair, number]} */
    const texelOf = (place, layer = 0) => [...nodeOfPlace(tissue.data.grid, place), layer];
    solver.chooseSamples([
      ...Array.from({ length: solver.layerCount }, (_, layer) => texelOf(main, layer)),
      ...[...traced.map(([, place]) => place), ...watched].map((place) => texelOf(place)),
    ]);
    if (ticks === 0) solver.sample();
    for (let tick = 0; tick < ticks; ++tick) {
      tissue.stepTick((state.tick + tick) / this.ticksPerMs);
      solver.sample();
    }
    for (const values of solver.takeSamples()) {
      state.tick += Math.min(ticks, 1);
      /** @param {number} index */
      const potential = (index) => values[4 * (solver.layerCount + index)];
      const showsCurrents = tissue.state.values["measure.currents"] === "on";
      this.rows.push({
        time_ms: this.time,
        ...Object.fromEntries(traced.map(([column], index) => [column, potential(index)])),
        ...(showsCurrents ? this.currentsAt(main, values.subarray(0, 4 * solver.layerCount)) : {}),
      });
      this.replies.record(new Map(watched.map((place, index) => [place, potential(traced.length + index)])));
    }
  }

  readSummary() {
    this.tissue.summarise();
    this.summary = this.tissue.solver.readSummary();
    return this.summary;
  }

  /** Finds the rotors and the excited share. Throws an Error if the run has blown up. */
  survey() {
    const { tissue, state } = this;
    const summary = this.readSummary();
    const { values } = tissue.state;
    const level = Number(values["tips.level"]);
    let [nodes, excited] = [0, 0];
    for (let index = 0; index < summary.length; index += 4) {
      if (summary[index] === NO_TISSUE) continue;
      if (!(Math.abs(summary[index]) < 1000)) throw new Error(`The run blew up at ${this.time} ms.`);
      ++nodes;
      excited += Number(summary[index] >= level);
    }
    state.tracks = followTips(state.tracks, findTips(tissue.data.grid, summary, level), this.time, tissue.data, values);
    const tips = state.tracks.filter((track) => track.counts).length;
    return { tips, excited_percent: (100 * excited) / Math.max(nodes, 1) };
  }

  /** @param {number} target A tick. */
  advanceTo(target) {
    const { state } = this;
    const interval = SURVEY_INTERVAL * this.ticksPerMs;
    while (state.tick < target) {
      const stop = Math.min(
        target,
        // A waiting event has to see every sample before the next tick starts.
        state.tick + (state.waiting.length > 0 ? 1 : MOST_SAMPLED_TICKS),
        state.tick + interval - (state.tick % interval),
        ...state.events.slice(0, 1).map((event) => this.tickOf(event)),
      );
      this.record(stop - state.tick);
      if (state.tick % interval === 0) Object.assign(this.rows[this.rows.length - 1], this.survey());
      this.applyMetConditions();
      this.applyDueEvents();
    }
    const oldest = this.time - KEPT_MILLISECONDS;
    if (this.rows[0].time_ms > oldest - 1000) return;
    this.rows = this.rows.filter((row) => row.time_ms >= oldest);
    const { state: ofTissue } = this.tissue;
    ofTissue.stimuli = ofTissue.stimuli.filter(({ start, duration, period, stopped }) =>
      period > 0 ? stopped > oldest : start + duration > oldest,
    );
  }

  save() {
    return { state: structuredClone(this.state), rows: [...this.rows], tissue: this.tissue.save() };
  }

  /** @param {ReturnType<Run["save"]>} snapshot */
  restore({ state, rows, tissue }) {
    this.state = structuredClone(state);
    this.rows = [...rows];
    this.tissue.restore(tissue);
    this.readSummary();
  }
}
