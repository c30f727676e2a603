// Chooses what the charts of a live run show: the potential, and the currents if they are measured.
import { notesOnTrace } from "../teaching/trace_notes.js";
import { Chart } from "./chart.js";
import { element } from "./dom.js";

/** @import {Row, Run} from "../solver/run.js" */
/** @import {Curve} from "./chart.js" */

/**
 * @param {Curve[]} curves
 * @param {Row[]} rows
 * @returns {Pair}
 */
function rangeOfCurrents(curves, rows) {
  const sizes = rows.map((row) => Math.max(...curves.map(({ key, factor }) => Math.abs(factor * row[key]) || 0)));
  const largest = sizes.reduce((most, size) => Math.max(most, size), 0);
  const limit = [2.5, 5, 10, 20, 50].find((round) => round > largest) ?? largest;
  return [-limit, limit];
}

export class Traces {
  constructor() {
    this.potential = new Chart("Membrane potential (mV)");
    this.currents = new Chart("Currents (µA/µF; inward is down)");
    this.view = element("div", { className: "charts" }, this.potential.view, this.currents.view);
  }

  /**
   * @param {Run[]} runs
   * @param {Set<string>} aids
   * @param {number} span In ms.
   */
  draw(runs, aids, span) {
    const [run] = runs;
    const from = Math.max(0, run.time - span);
    /** @type {Pair} */
    const times = [from, from + span];
    const sides = runs.map(({ rows }) => rows);
    /** @type {Curve[]} */
    const curves = run.state.probes.flatMap((node, index) =>
      node ? [{ key: `Vm_probe${index + 1}_mV`, label: `Probe ${index + 1}`, colour: index + 1, factor: 1 }] : [],
    );
    if (aids.has("centre_trace") || curves.length === 0)
      curves.unshift({ key: "Vm_centre_mV", label: "Cell at the centre", colour: 0, factor: 1 });
    const { data, state } = run.tissue;
    this.currents.view.hidden = state.values["measure.currents"] !== "on";
    this.potential.draw({ curves, sides, times, range: [-100, 55], notes: notesOnTrace(run, aids, from) });
    if (this.currents.view.hidden) return;
    const range = rangeOfCurrents(data.currents, run.rows.slice(-span * run.ticksPerMs));
    this.currents.draw({ curves: data.currents, sides, times, range });
  }
}
