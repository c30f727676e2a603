// A chart of traces against time. Those of a copy are dashed.
import { beginPainting, element, numberText, paintLabel, paintLine, themeColour } from "./dom.js";

/** @import {Row} from "../solver/run.js" */
/** @import {Notes} from "../teaching/trace_notes.js" */
/** @typedef {{key: string, label: string, colour: number, factor: number}} Curve */
/**
 * @typedef {object} Axes
 * @property {CanvasRenderingContext2D} context
 * @property {{left: number, right: number, top: number, bottom: number}} box
 * @property {(time: number) => number} xOf
 * @property {(value: number) => number} yOf
 */

const ABSOLUTE_SHADE = "#8886";
const RELATIVE_SHADE = "#c9b42688";

/**
 * Round numbers between two ends, at least `gap` apart.
 * @param {Pair} range
 * @param {number} gap
 */
function ticksBetween([low, high], gap) {
  const unit = 10 ** Math.floor(Math.log10(gap));
  const step = unit * ([1, 2, 5].find((factor) => factor * unit >= gap) ?? 10);
  const first = Math.ceil(low / step);
  return Array.from({ length: Math.floor(high / step) - first + 1 }, (_, index) => (first + index) * step);
}

/**
 * @param {Axes} axes
 * @param {Pair} times
 * @param {Pair} range
 */
function paintGrid({ context, box, xOf, yOf }, times, range) {
  const [rule, dim] = [themeColour("rule"), themeColour("dim")];
  Object.assign(context, { fillStyle: dim, textAlign: "right" });
  for (const value of ticksBetween(range, ((range[1] - range[0]) * 22) / (box.bottom - box.top))) {
    const y = yOf(value);
    paintLine(
      context,
      [
        [box.left, y],
        [box.right, y],
      ],
      value === 0 ? dim : rule,
      1,
    );
    context.fillText(numberText(value), box.left - 6, y);
  }
  context.fillText("ms", box.right + 8, box.bottom + 12);
  context.textAlign = "center";
  for (const time of ticksBetween(times, ((times[1] - times[0]) * 60) / (box.right - box.left))) {
    const x = xOf(time);
    paintLine(
      context,
      [
        [x, box.top],
        [x, box.bottom],
      ],
      rule,
      1,
    );
    if (x < box.right - 36) context.fillText(String(time), x, box.bottom + 12);
  }
}

/**
 * @param {Axes} axes
 * @param {Notes} notes
 */
function paintNotes({ context, box, xOf, yOf }, { levels, periods, labels, stimuli }) {
  const [text, paper] = [themeColour("text"), themeColour("paper")];
  for (const { from, to, isFaint } of periods) {
    context.fillStyle = isFaint ? RELATIVE_SHADE : ABSOLUTE_SHADE;
    context.fillRect(xOf(from), box.top, Math.max(0, xOf(to) - xOf(from)), box.bottom - box.top);
  }
  for (const { value, text: name } of levels) {
    paintLine(
      context,
      [
        [box.left, yOf(value)],
        [box.right, yOf(value)],
      ],
      text,
      1,
      [4, 4],
    );
    paintLabel(context, name, [box.right - context.measureText(name).width / 2, yOf(value) - 9], text, paper);
  }
  for (const { time, value, text: name } of labels.filter((label) => xOf(label.time) >= box.left))
    paintLabel(context, name, [xOf(time) + context.measureText(name).width / 2 + 6, yOf(value) - 12], text, paper);
  Object.assign(context, { textAlign: "center", fillStyle: text });
  for (const time of stimuli) context.fillText("▲", xOf(time), box.bottom - 5);
}

export class Chart {
  /** @param {string} title */
  constructor(title) {
    this.legend = element("span", { className: "legend" });
    this.canvas = element("canvas", { role: "img", ariaLabel: title });
    const caption = element("figcaption", {}, element("strong", {}, title), this.legend);
    this.view = element("figure", { className: "chart" }, caption, element("div", { className: "frame" }, this.canvas));
    this.listed = "";
  }

  /**
   * @param {Curve[]} curves
   * @param {string[]} others Further entries, without a colour.
   * @param {Notes["periods"]} periods
   */
  list(curves, others, periods) {
    const shades = [...new Map(periods.map(({ text, isFaint }) => [text, isFaint ? RELATIVE_SHADE : ABSOLUTE_SHADE]))];
    const listed = JSON.stringify([curves, others, shades]);
    if (listed === this.listed) return;
    this.listed = listed;
    const entries = curves.map(({ label, colour }) => {
      const key = element("i");
      key.style.background = `var(--series-${colour})`;
      return element("span", {}, key, label);
    });
    for (const [text, colour] of shades) {
      const key = element("i", { className: "shade" });
      key.style.background = colour;
      entries.push(element("span", {}, key, text));
    }
    this.legend.replaceChildren(...entries, ...others.map((text) => element("span", {}, text)));
  }

  /**
   * @param {{curves: Curve[], sides: Row[][], times: Pair, range: Pair, notes?: Notes}} content
   */
  draw({ curves, sides, times, range, notes }) {
    this.list(
      curves,
      [...(sides.length > 1 ? ["Dashed: the copy"] : []), ...(notes?.stimuli.length ? ["▲ Stimulus"] : [])],
      notes?.periods ?? [],
    );
    const { context, width, height } = beginPainting(this.canvas);
    const box = { left: 42, right: width - 10, top: 7, bottom: height - 22 };
    if (box.bottom <= box.top || box.right <= box.left) return;
    /** @type {Axes} */
    const axes = {
      context,
      box,
      xOf: (time) => box.left + ((time - times[0]) / (times[1] - times[0])) * (box.right - box.left),
      yOf: (value) => box.bottom - ((value - range[0]) / (range[1] - range[0])) * (box.bottom - box.top),
    };
    paintGrid(axes, times, range);
    context.beginPath();
    context.rect(box.left - 5, 0, box.right - box.left + 10, box.bottom + 1);
    context.clip();
    sides.forEach((rows, side) => {
      const shown = rows.filter((row) => row.time_ms >= times[0]);
      for (const { key, colour, factor } of curves) {
        /** @type {Pair[]} */
        const points = shown.map((row) => [axes.xOf(row.time_ms), axes.yOf(factor * row[key])]);
        paintLine(context, points, themeColour(`series-${colour}`), 2.5, side === 0 ? [] : [7, 5]);
      }
    });
    if (notes) paintNotes(axes, notes);
  }
}
