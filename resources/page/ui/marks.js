// What is drawn over a tissue: the borders of regions, probes, stimuli, rotors and replies.
import { isLiving } from "../solver/coupling.js";
import { nodeOfPlace } from "../solver/grid.js";
import { REPLY_TEXTS } from "../teaching/replies.js";
import { paintLabel, paintLine, themeColour } from "./dom.js";

/** @import {Run} from "../solver/run.js" */
/**
 * @typedef {object} Painter
 * @property {CanvasRenderingContext2D} context
 * @property {(node: Pair) => Pair} pixelOf
 * @property {number} nodeWidth In pixels.
 */

// The tissue has the same colours in both themes, and so do the marks on it.
const MARK_INK = "#14171d";
export const MARK_CUE = "#f7fe5c";

/**
 * @param {Painter} painter
 * @param {{node: Pair, pixels: number, colour: string, label?: string, side?: "above" | "below" | "beside"}} ring
 */
export function paintRing({ context, pixelOf }, { node, pixels, colour, label, side = "below" }) {
  const [x, y] = pixelOf(node);
  context.beginPath();
  context.arc(x, y, pixels, 0, 2 * Math.PI);
  for (const style of [
    { strokeStyle: MARK_INK, lineWidth: 4.5 },
    { strokeStyle: colour, lineWidth: 2.5 },
  ]) {
    Object.assign(context, style);
    context.stroke();
  }
  if (!label) return;
  const across = side === "beside" ? pixels + 18 + context.measureText(label).width / 2 : 0;
  const down = { above: -1, beside: 0, below: 1 }[side] * (pixels + 12);
  paintLabel(context, label, [x + across, y + down], colour, MARK_INK);
}

/**
 * @param {Painter} painter
 * @param {Run} run
 */
function paintBorders({ context, pixelOf }, { tissue }) {
  const { labels } = tissue.state;
  const { grid, regions } = tissue.data;
  if (regions.length < 2) return;
  context.beginPath();
  labels.forEach((label, place) => {
    for (const stride of [1, grid.nx]) {
      const other = labels[place + stride] ?? label;
      if (other === label || !isLiving(other) || !isLiving(label)) continue;
      const [x, y] = nodeOfPlace(grid, place);
      if (stride === 1 && x === grid.nx - 1) continue;
      context.moveTo(...pixelOf([x + 0.5, y + 0.5]));
      context.lineTo(...pixelOf(stride === 1 ? [x + 0.5, y - 0.5] : [x - 0.5, y + 0.5]));
    }
  });
  Object.assign(context, { strokeStyle: "#fffc", lineWidth: 1.5 });
  context.stroke();
}

/**
 * @param {Painter} painter
 * @param {Run} run
 * @param {Set<string>} aids
 */
export function paintMarks(painter, run, aids) {
  const { grid } = run.tissue.data;
  paintBorders(painter, run);
  for (const { node, sense, trail } of run.state.tracks.filter((track) => track.counts)) {
    const colour = sense > 0 ? "#ffffff" : "#4de1ff";
    // A tip that crosses a periodic edge starts a new line.
    const points = trail.map(([x, y], index) => {
      const [lastX, lastY] = trail[index - 1] ?? [x, y];
      return painter.pixelOf([x, Math.abs(x - lastX) > grid.nx / 2 || Math.abs(y - lastY) > grid.ny / 2 ? NaN : y]);
    });
    paintLine(painter.context, points, colour, 1.5);
    paintRing(painter, { node, pixels: 2.5, colour });
  }
  for (const { where, radius, start, duration, period, stopped } of run.tissue.state.stimuli) {
    if (radius === 0 || start > run.time + 1 || run.time >= (period > 0 ? stopped : start + duration)) continue;
    const label = period > 0 ? `every ${period} ms` : "";
    paintRing(painter, { node: where.to, pixels: (radius / grid.spacing) * painter.nodeWidth, colour: "#fff", label });
  }
  const places = run.tracedPlaces();
  for (const [column, place] of places) {
    const number = Number(column.replace(/\D/g, ""));
    if (number === 0 && places.size > 1 && !aids.has("centre_trace")) continue;
    const label = number === 0 ? "Centre" : `Probe ${number}`;
    paintRing(painter, {
      node: nodeOfPlace(grid, place),
      pixels: 5,
      colour: themeColour(`mark-${number}`),
      label,
      side: "beside",
    });
  }
  const watch = aids.has("replies") ? run.replies.latest() : null;
  if (!watch) return;
  const pixels = Math.max(watch.radius * painter.nodeWidth, 22);
  paintRing(painter, { node: watch.node, pixels, colour: "#fff", label: REPLY_TEXTS[watch.reply] });
}
