// A run, and the copy that may be compared with it.
import { Run } from "./run.js";

/** @import {Graphics} from "./graphics.js" */

export class Session {
  /**
   * @param {Graphics} graphics
   * @param {LiveData} live
   */
  constructor(graphics, live) {
    this.graphics = graphics;
    this.live = live;
    this.original = new Run(graphics, live.tissues[0], live.ticksPerMs, "original", live.events);
    /** @type {Run | null} */
    this.copy = null;
    /** @type {ComparisonData | null} */
    this.comparison = null;
    /** The events that a copy with a tissue of its own has to replay. */
    this.history = [...live.events];
    if (live.comparison) this.startCopy(live.comparison, live.events);
  }

  get runs() {
    return this.copy ? [this.original, this.copy] : [this.original];
  }

  /** A new copy lags behind until it has caught up. */
  get tick() {
    return Math.min(...this.runs.map((run) => run.state.tick));
  }

  /** @param {EventData[]} events Their times count from now. */
  post(events) {
    const timed = events.map((event) => ({ ...event, time: event.time + this.original.time }));
    this.history.push(...timed);
    for (const run of this.runs) run.post(timed);
  }

  /**
   * @param {ComparisonData | null} comparison
   * @param {EventData[]} events
   */
  startCopy(comparison, events) {
    const { graphics, live } = this;
    this.copy?.tissue.solver.dispose();
    this.comparison = comparison;
    this.copy = comparison && new Run(graphics, live.tissues[comparison.tissue], live.ticksPerMs, "copy", events);
  }

  /**
   * A copy that differs in a live parameter has the original's past. Any other starts from the beginning.
   * @param {ComparisonData} comparison
   */
  compare(comparison) {
    const { key, value } = comparison;
    if (value === null) {
      const shared = this.history.filter(({ side }) => side !== "copy");
      this.startCopy(
        comparison,
        shared.map((event) => ({ ...event, side: "both" })),
      );
      return;
    }
    if (this.comparison?.key !== key) {
      this.startCopy(comparison, []);
      this.copy?.restore(this.original.save());
    }
    this.post([{ time: 0, side: "copy", condition: null, action: { kind: "set", values: { [key]: value } } }]);
  }

  /** @param {number} tick */
  advanceTo(tick) {
    for (const run of this.runs) run.advanceTo(tick);
  }

  save() {
    return { runs: this.runs.map((run) => run.save()), comparison: this.comparison, history: [...this.history] };
  }

  /** @param {ReturnType<Session["save"]>} snapshot */
  restore({ runs, comparison, history }) {
    if (comparison !== this.comparison) this.startCopy(comparison, []);
    this.runs.forEach((run, side) => run.restore(runs[side]));
    this.history = [...history];
  }

  dispose() {
    for (const run of this.runs) run.tissue.solver.dispose();
  }
}
