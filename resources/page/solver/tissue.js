// A running sheet or cable: its parameters, paint and stimuli, turned into calls of a solver.
import { SCAR, conductionOfRegion, couple, isLiving } from "./coupling.js";
import { evaluate } from "./expressions.js";
import { nodeOfPlace, placeAt, placesIn } from "./grid.js";
import { Solver } from "./solver.js";
import { traitsOf } from "./traits.js";

/** @import {Graphics} from "./graphics.js" */
/** @typedef {StimulusData & {start: number, stopped: number}} Stimulus */

/**
 * For how long a stimulus's current has been on, in all, by a time.
 * @param {Stimulus} stimulus
 * @param {number} time
 */
function onTimeBy({ start, stopped, duration, period }, time) {
  const elapsed = Math.max(0, Math.min(time, stopped) - start);
  if (period === 0) return Math.min(elapsed, duration);
  const pulse = Math.min(duration, period);
  const beats = Math.floor(elapsed / period);
  return beats * pulse + Math.min(elapsed - beats * period, pulse);
}

export class Tissue {
  /**
   * @param {Graphics} graphics
   * @param {TissueData} data
   * @param {number} tickLength
   */
  constructor(graphics, data, tickLength) {
    this.data = data;
    this.tickLength = tickLength;
    this.solver = new Solver(graphics, data);
    /** All that a snapshot needs besides the cells' states. */
    this.state = {
      values: { ...data.values },
      heirs: data.heirs,
      labels: data.arrays.labels.slice(),
      isBlocked: true,
      /** @type {Stimulus[]} */
      stimuli: [],
    };
    /** For each node, the index of its region, or -1 if it has no cell. */
    this.cells = new Int16Array(0);
    this.conducts = new Uint8Array(0);
    this.nodes = new Float32Array(4 * data.arrays.labels.length);
    this.couplingRules = "";
    this.injected = "";
    this.stepsPerTick = 1;
    /** @type {Traits[]} */
    this.traits = [];
    this.isStale = true;
    this.refresh();
    this.writeStart();
  }

  /** @param {number} region */
  constantsOf(region) {
    const { constants } = this.data.regions[region];
    return constants.map((source) => Number(typeof source === "string" ? this.state.values[source] : source));
  }

  /**
   * Puts a node at rest. The states after the model's own are its spatial factors.
   * @param {Float32Array} states
   * @param {number} place
   * @param {number[] | Float32Array} [own] The model's states, if they are not those at rest.
   */
  fillNode(states, place, own) {
    const { rest, factors } = this.data.regions[Math.max(this.cells[place], 0)];
    rest.forEach((value, state) => (states[this.solver.indexOf(place, state)] = own?.[state] ?? value));
    factors.forEach(({ array }, index) => {
      states[this.solver.indexOf(place, rest.length + index)] = this.data.arrays[array][place];
    });
    states[this.solver.indexOf(place, this.data.stateCount)] = own?.[own.length - 1] ?? rest[0];
  }

  /** A start has few different cells, so each node names one of a list, whose rows end with the lagging potential. */
  writeStart() {
    const { startRows, startOfNode } = this.data.arrays;
    const width = this.data.stateCount + 1;
    const states = this.solver.readStates();
    startOfNode.forEach((row, place) =>
      this.fillNode(states, place, startRows.subarray(row * width, (row + 1) * width)),
    );
    this.solver.writeStates(states);
  }

  putToRest() {
    this.refresh();
    const states = this.solver.readStates();
    for (let place = 0; place < this.cells.length; ++place) this.fillNode(states, place);
    this.solver.writeStates(states);
    this.state.stimuli = [];
    this.unblock();
  }

  unblock() {
    this.state.isBlocked = false;
    this.noteNewPaint();
  }

  noteNewPaint() {
    this.couplingRules = "";
    this.isStale = true;
  }

  /** @param {Values} values */
  set(values) {
    const { state } = this;
    Object.assign(state.values, values);
    state.heirs = state.heirs.filter(([heir]) => !(heir in values));
    for (const [heir, source] of state.heirs) state.values[heir] = state.values[source];
    this.isStale = true;
  }

  /**
   * @param {Patch} where
   * @param {number} [label] Without one, the paint is removed.
   */
  paint(where, label) {
    const { labels } = this.state;
    const { arrays } = this.data;
    for (const place of placesIn(this.data.grid, where)) {
      if (label === undefined) labels[place] = arrays.labels[place];
      else if (isLiving(labels[place])) labels[place] = label === 2 && arrays.fibroticBorder?.[place] ? SCAR : label;
    }
    this.noteNewPaint();
  }

  /**
   * @param {Patch} where
   * @param {number} time
   */
  stopPacemakers(where, time) {
    const places = placesIn(this.data.grid, where);
    /** @param {Stimulus} stimulus */
    const isUnder = (stimulus) => !stimulus.where.places && places.has(placeAt(this.data.grid, ...stimulus.where.from));
    this.stop((stimulus) => (stimulus.period > 0 || stimulus.protocol !== "") && isUnder(stimulus), time);
  }

  /**
   * @param {(stimulus: Stimulus) => boolean} isMeant
   * @param {number} time
   */
  stop(isMeant, time) {
    for (const stimulus of this.state.stimuli.filter(isMeant)) stimulus.stopped = Math.min(stimulus.stopped, time);
    this.state.stimuli = this.state.stimuli.filter(({ start, stopped }) => start <= stopped);
  }

  /** Gives the solver the paint and the sliders that it has not seen yet. */
  refresh() {
    if (!this.isStale) return;
    this.isStale = false;
    const { data, state } = this;
    const conductions = data.regions.map((region) => conductionOfRegion(region, state.values));
    const rules = JSON.stringify([conductions, state.values["tissue.fibre_angle"]]);
    if (rules !== this.couplingRules) this.recouple();
    this.couplingRules = rules;
    this.traits = data.regions.map((region) => traitsOf(region, state.values));

    const diffusion = Number(state.values["tissue.diffusion"]) / data.grid.spacing ** 2;
    const step = this.chooseStep(diffusion, conductions);
    const uniforms = new Float32Array(4 * (Math.floor(data.uniformCount / 4) + 1));
    data.regions.forEach((region, index) =>
      uniforms.set(evaluate(region.uniforms, { constants: this.constantsOf(index), step }), region.firstUniform),
    );
    this.solver.configure(uniforms, diffusion * step, -Math.expm1(-step / Number(state.values["tips.lag"])));
  }

  /**
   * The scenario's step, shortened if the sliders would make it unstable, as in core/cardiac/tissue/time_step.cpp.
   * @param {number} diffusion Over the square of the spacing.
   * @param {{share: number, anisotropy: number}[]} conductions
   */
  chooseStep(diffusion, conductions) {
    const { data } = this;
    const factor = data.arrays.diffusionFactors?.reduce((most, value) => Math.max(most, value), 0) ?? 1;
    const along = diffusion * factor * Math.max(...conductions.map(({ share }) => share));
    const across = data.grid.ny > 1 ? along / Math.min(...conductions.map(({ anisotropy }) => anisotropy)) : 0;
    const stiffness = Math.max(...this.traits.map((traits) => traits.stiffness));
    const stable = 1.9 / (data.diffusionLoad * 4 * (along + across) + stiffness);
    const unit = 10 ** (Math.floor(Math.log10(stable)) - 1);
    const longest = Math.min(Number(this.state.values["solver.dt"]), Math.floor(stable / unit + 1e-9) * unit);
    this.stepsPerTick = Math.ceil(this.tickLength / longest - 1e-9);
    return this.tickLength / this.stepsPerTick;
  }

  recouple() {
    const { data, state, nodes } = this;
    const { weights, slants, conducts } = couple(data, state.labels, state.values);
    this.solver.couple(weights, slants);
    this.conducts = conducts;
    const before = this.cells;
    const indexOfLabel = new Map(data.regions.map(({ label }, index) => [label, index]));
    // The cells under a painted scar go on beating, in case it is erased.
    this.cells = Int16Array.from(
      state.labels,
      (label, place) => indexOfLabel.get(label === SCAR ? data.arrays.ownLabels[place] : label) ?? -1,
    );
    this.cells.forEach((cell, place) => {
      nodes[4 * place] = cell;
      nodes[4 * place + 1] = Number(this.isTissue(place)) + (state.isBlocked && data.arrays.blocked?.[place] ? 2 : 0);
    });
    this.injected = "stale";
    this.inject([]);
    if (before.some((cell, place) => cell !== this.cells[place])) this.carryOver(before);
  }

  /**
   * A node that paint has given to another region keeps its states if the model is the same.
   * @param {Int16Array} before
   */
  carryOver(before) {
    const { regions, stateCount } = this.data;
    const states = this.solver.readStates();
    this.cells.forEach((cell, place) => {
      if (cell === before[place]) return;
      const own = Array.from({ length: stateCount + 1 }, (_, state) => states[this.solver.indexOf(place, state)]);
      this.fillNode(states, place, regions[cell]?.model === regions[before[place]]?.model ? own : undefined);
    });
    this.solver.writeStates(states);
  }

  /** @param {number} place */
  isTissue(place) {
    return place >= 0 && this.conducts[place] > 0;
  }

  /**
   * The nearest node that passes a test, or the first of the grid if none does.
   * @param {Pair} node
   * @param {(place: number) => boolean} passes
   */
  nearestPlace([x, y], passes) {
    const { grid } = this.data;
    if (passes(placeAt(grid, x, y))) return placeAt(grid, x, y);
    let [nearest, least] = [0, Infinity];
    for (let place = 0; place < this.cells.length; ++place) {
      const [column, row] = nodeOfPlace(grid, place);
      const squared = (column - x) ** 2 + (row - y) ** 2;
      if (squared < least && passes(place)) [nearest, least] = [place, squared];
    }
    return nearest;
  }

  /** @param {{stimulus: Stimulus, amount: number}[]} injections */
  inject(injections) {
    const signature = injections.length === 0 ? "" : JSON.stringify(injections);
    if (signature === this.injected) return;
    this.injected = signature;
    const { nodes } = this;
    for (let index = 2; index < nodes.length; index += 4) nodes[index] = 0;
    for (const { stimulus, amount } of injections) {
      for (const place of placesIn(this.data.grid, stimulus.where)) {
        if (!this.isTissue(place)) continue;
        const isFirst = nodes[4 * place + 2] === 0;
        nodes[4 * place + 3] = isFirst ? stimulus.ceiling : Math.max(nodes[4 * place + 3], stimulus.ceiling);
        nodes[4 * place + 2] += amount;
      }
    }
    this.solver.writeNodes(nodes);
  }

  /** @param {number} time At which the tick begins. */
  stepTick(time) {
    this.refresh();
    const step = this.tickLength / this.stepsPerTick;
    const active = this.state.stimuli.filter(
      ({ start, stopped, duration, period }) =>
        start < time + this.tickLength && time < stopped && (period > 0 || time < start + duration),
    );
    for (let index = 0; index < this.stepsPerTick; ++index) {
      const injections = active.map((stimulus) => {
        const onTime = onTimeBy(stimulus, time + (index + 1) * step) - onTimeBy(stimulus, time + index * step);
        // Rounding keeps the amount the same from step to step, so that it is sent only once.
        return { stimulus, amount: (Math.round((onTime / step) * 1e5) / 1e5) * stimulus.strength * step };
      });
      this.inject(injections.filter(({ amount }) => amount !== 0));
      this.solver.step();
    }
  }

  /** Makes the solver's summary that of this moment. */
  summarise() {
    this.refresh();
    const recovery = this.traits.flatMap(({ readyOffset, readySlope, repolarised }, index) => {
      const { gate } = this.data.regions[index];
      return gate > 0 ? [-40, readyOffset, readySlope, gate] : [Math.min(repolarised || -40, -40), 1, 0, 0];
    });
    this.solver.summarise(new Float32Array(recovery));
  }

  save() {
    this.refresh();
    return { state: structuredClone(this.state), states: this.solver.readStates() };
  }

  /** @param {ReturnType<Tissue["save"]>} snapshot */
  restore({ state, states }) {
    this.state = structuredClone(state);
    this.noteNewPaint();
    this.refresh();
    this.solver.writeStates(states);
  }
}
