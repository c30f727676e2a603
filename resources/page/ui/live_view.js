// Shows a session: its one or two tissues, the colour bar and the charts.
import { valueText } from "./controls.js";
import { element, numberText } from "./dom.js";
import { Scene, aspectOf } from "./scene.js";
import { Traces } from "./traces.js";

/** @import {Layers} from "../solver/graphics.js" */
/** @import {Session} from "../solver/session.js" */
/** @import {Cue} from "./scene.js" */

export class LiveView {
  /**
   * @param {Session} session
   * @param {(from: Pair, to: Pair) => void} onStroke
   */
  constructor(session, onStroke) {
    const { grid } = session.live.tissues[0];
    this.session = session;
    this.scenes = [0, 1].map(() => new Scene(session.graphics, grid, onStroke));
    this.pair = element("div", { className: "scenes" }, ...this.scenes.map(({ view }) => view));
    this.pair.classList.toggle("stacked", aspectOf(grid) > 2.2);
    this.pair.style.setProperty("--aspect", String(aspectOf(grid)));
    this.colourBar = element("div", { className: "colour-bar" });
    this.traces = new Traces();
    this.views = [this.pair, this.colourBar, this.traces.view];
    /** @type {Layers | null} */
    this.colours = null;
    this.shownField = "";
  }

  /**
   * @param {ViewData["field"]} field
   * @param {boolean} hasDots
   */
  showField(field, hasDots) {
    const { graphics } = this.session;
    const shown = JSON.stringify([field, hasDots]);
    if (this.colours && shown === this.shownField) return this.colours;
    this.shownField = shown;
    const ramp = element("i");
    ramp.style.background = `linear-gradient(to right, ${field.colours.join()})`;
    this.colourBar.replaceChildren(
      element("span", {}, field.label),
      element("span", { className: "ramp" }, numberText(field.low), ramp, `${numberText(field.high)} ${field.unit}`),
      element("span", { hidden: !hasDots }, "Dotted: refractory"),
    );
    if (this.colours) graphics.gl.deleteTexture(this.colours.texture);
    this.colours = graphics.makeLayers(field.colours.length, 1, 1);
    const parts = field.colours.flatMap((hex) => [1, 3, 5, 5].map((at) => parseInt(hex.slice(at, at + 2), 16) / 255));
    graphics.write(this.colours, new Float32Array(parts));
    return this.colours;
  }

  /**
   * @param {ViewData} view
   * @param {Set<string>} aids
   * @param {Cue[]} cues
   */
  draw({ field, chartSpan }, aids, cues) {
    const { runs, comparison, live } = this.session;
    const colours = this.showField(field, aids.has("refractory"));
    this.scenes[1].view.hidden = runs.length < 2;
    this.traces.draw(runs, aids, chartSpan);
    runs.forEach((run, side) => {
      const { caption } = this.scenes[side];
      caption.hidden = !comparison;
      if (!comparison) return;
      const parameter = live.parameters[comparison.key];
      const value = valueText(parameter, run.tissue.state.values[comparison.key]);
      caption.textContent = `${side === 1 ? "The copy. " : ""}${parameter.label}: ${value}`;
    });
    runs.forEach((run, side) => this.scenes[side].draw(run, { field, colours, aids, cues: side === 0 ? cues : [] }));
  }
}
