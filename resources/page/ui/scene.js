// The picture of one run's tissue, and the mouse, fingers and keys on it.
import { clamp } from "../solver/grid.js";
import { beginPainting, element, paintLabel, paintLine } from "./dom.js";
import { MARK_CUE, paintMarks, paintRing } from "./marks.js";

/** @import {Graphics, Layers} from "../solver/graphics.js" */
/** @import {Run} from "../solver/run.js" */
/** @import {Painter} from "./marks.js" */
/** @typedef {{node: Pair, radius: number, label: string, take: () => void}} Cue A place to click. */

/**
 * Width over height. A cable is drawn as a band.
 * @param {GridData} grid
 */
export function aspectOf({ nx, ny }) {
  return ny === 1 ? 8 : nx / ny;
}

export class Scene {
  /**
   * @param {Graphics} graphics
   * @param {GridData} grid
   * @param {(from: Pair, to: Pair) => void} onStroke
   */
  constructor(graphics, grid, onStroke) {
    this.graphics = graphics;
    this.grid = grid;
    this.onStroke = onStroke;
    this.canvas = element("canvas", {
      tabIndex: 0,
      role: "application",
      ariaLabel: "The tissue. Arrow keys move a pointer, and Enter uses the chosen tool there.",
      onpointerdown: (event) => this.press(event),
      onpointermove: (event) => this.drag(event),
      onlostpointercapture: () => (this.dragged = null),
      onkeydown: (event) => this.takeKey(event),
    });
    this.caption = element("figcaption");
    this.view = element("figure", {}, this.caption, element("div", { className: "frame" }, this.canvas));
    this.box = { left: 0, top: 0, width: 1, height: 1 };
    /** @type {Cue[]} */
    this.cues = [];
    /** @type {Pair | null} */
    this.dragged = null;
    /** @type {Pair} Where the keys point. */
    this.pointer = [grid.nx >> 1, grid.ny >> 1];
  }

  /**
   * @param {Pair} node
   * @returns {Pair}
   */
  pixelOf([x, y]) {
    const { box, grid } = this;
    return [box.left + ((x + 0.5) / grid.nx) * box.width, box.top + (1 - (y + 0.5) / grid.ny) * box.height];
  }

  /**
   * @param {PointerEvent} event
   * @returns {Pair}
   */
  nodeUnder({ offsetX, offsetY }) {
    const { box, grid } = this;
    return [
      clamp(Math.floor(((offsetX - box.left) / box.width) * grid.nx), 0, grid.nx - 1),
      clamp(Math.floor((1 - (offsetY - box.top) / box.height) * grid.ny), 0, grid.ny - 1),
    ];
  }

  /**
   * Wide enough for a finger.
   * @param {Cue} cue
   */
  pixelsOf({ radius }) {
    return Math.max(16, (radius * this.box.width) / this.grid.nx);
  }

  /** @param {Pair} pixel */
  cueAt([x, y]) {
    return this.cues.find((cue) => {
      const [cueX, cueY] = this.pixelOf(cue.node);
      return Math.hypot(x - cueX, y - cueY) <= 1.3 * this.pixelsOf(cue) + 4;
    });
  }

  /** @param {PointerEvent} event */
  press(event) {
    if (event.button !== 0 || !event.isPrimary) return;
    const cue = this.cueAt([event.offsetX, event.offsetY]);
    if (cue) return cue.take();
    const node = this.nodeUnder(event);
    const [x, y] = this.pixelOf(node);
    const reach = Math.max(this.box.width / this.grid.nx, this.box.height / this.grid.ny, 10);
    if (Math.hypot(x - event.offsetX, y - event.offsetY) > reach) return;
    this.canvas.setPointerCapture(event.pointerId);
    this.dragged = node;
    this.onStroke(node, node);
  }

  /** @param {PointerEvent} event */
  drag(event) {
    if (!this.dragged || !event.isPrimary) return;
    const node = this.nodeUnder(event);
    const [[fromX, fromY], [toX, toY]] = [this.pixelOf(this.dragged), this.pixelOf(node)];
    // A finger that only wobbles has still tapped.
    if (Math.hypot(toX - fromX, toY - fromY) < 6) return;
    this.onStroke(this.dragged, node);
    this.dragged = node;
  }

  /** @param {KeyboardEvent} event */
  takeKey(event) {
    const { grid, pointer } = this;
    /** @type {Record<string, Pair>} */
    const ways = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowDown: [0, -1], ArrowUp: [0, 1] };
    const way = ways[event.key];
    if (!way && event.key !== "Enter") return;
    event.preventDefault();
    if (way) {
      const stride = Math.ceil(Math.max(grid.nx, grid.ny) / 30);
      this.pointer = [
        clamp(pointer[0] + stride * way[0], 0, grid.nx - 1),
        clamp(pointer[1] + stride * way[1], 0, grid.ny - 1),
      ];
      if (event.shiftKey) this.onStroke(pointer, this.pointer);
      return;
    }
    const cue = this.cueAt(this.pixelOf(pointer));
    if (cue) cue.take();
    else this.onStroke(pointer, pointer);
  }

  /** @param {Painter} painter */
  paintScale({ context, nodeWidth }) {
    const { box, grid } = this;
    const most = (grid.nx * grid.spacing) / 6;
    const unit = 10 ** Math.floor(Math.log10(most));
    const length = unit * ([5, 2].find((factor) => factor * unit <= most) ?? 1);
    const [right, y] = [box.left + box.width - 10, box.top + box.height - 8];
    const left = right - (length / grid.spacing) * nodeWidth;
    paintLine(
      context,
      [
        [left - 1, y],
        [right + 1, y],
      ],
      "#14171d",
      4,
    );
    paintLine(
      context,
      [
        [left, y],
        [right, y],
      ],
      "#fff",
      2,
    );
    paintLabel(context, `${Number(length.toPrecision(1))} mm`, [(left + right) / 2, y - 11], "#fff", "#14171d");
  }

  /**
   * @param {Run} run
   * @param {{field: ViewData["field"], colours: Layers, aids: Set<string>, cues: Cue[]}} look
   */
  draw(run, { field, colours, aids, cues }) {
    const { graphics, grid } = this;
    const { context, width, height, scale } = beginPainting(this.canvas);
    const boxWidth = Math.floor(Math.min(width, height * aspectOf(grid)));
    const boxHeight = Math.floor(boxWidth / aspectOf(grid));
    if (boxHeight < 1) return;
    this.box = { left: (width - boxWidth) >> 1, top: (height - boxHeight) >> 1, width: boxWidth, height: boxHeight };
    this.cues = cues;

    const [pixelsWide, pixelsHigh] = [Math.round(boxWidth * scale), Math.round(boxHeight * scale)];
    if (graphics.canvas.width !== pixelsWide || graphics.canvas.height !== pixelsHigh)
      Object.assign(graphics.canvas, { width: pixelsWide, height: pixelsHigh });
    run.tissue.summarise();
    const { states, summary } = run.tissue.solver;
    graphics.draw(graphics.programOf(graphics.shaders.field), null, [0, 0, pixelsWide, pixelsHigh], {
      ...{ states, summary, colours, scale },
      ...{ state: field.state, lowest: field.low, highest: field.high, showsDots: Number(aids.has("refractory")) },
    });
    context.drawImage(graphics.canvas, this.box.left, this.box.top, boxWidth, boxHeight);

    /** @type {Painter} */
    const painter = { context, pixelOf: (node) => this.pixelOf(node), nodeWidth: boxWidth / grid.nx };
    this.paintScale(painter);
    paintMarks(painter, run, aids);
    for (const cue of cues) paintRing(painter, { ...cue, pixels: this.pixelsOf(cue), colour: MARK_CUE, side: "above" });
    if (this.canvas.matches(":focus-visible")) paintRing(painter, { node: this.pointer, pixels: 9, colour: "#4de1ff" });
  }
}
