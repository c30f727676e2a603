// Makes elements. Text only ever becomes text nodes, so nothing that a lecturer typed is parsed as markup.

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {...(Node | string)} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/**
 * @param {string} label
 * @param {() => void} onclick
 * @param {Partial<HTMLButtonElement>} properties
 */
export function button(label, onclick, properties = {}) {
  return element("button", { type: "button", onclick, ...properties }, label);
}

/** @param {Spans} spans */
export function nodesOfSpans(spans) {
  return spans.map(({ text, italic, bold }) => {
    const inner = italic ? element("em", {}, text) : text;
    return bold ? element("strong", {}, inner) : inner;
  });
}

/**
 * With at most four digits, and a true minus sign.
 * @param {number} value
 */
export function numberText(value) {
  return String(Number(value.toPrecision(4))).replace("-", "−");
}

/**
 * A colour of the style sheet, in the present theme.
 * @param {string} name
 */
export function themeColour(name) {
  return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);
}

/**
 * Clears a canvas and gives it as many pixels as it takes on screen. Its context then draws in CSS pixels.
 * @param {HTMLCanvasElement} canvas
 */
export function beginPainting(canvas) {
  const scale = Math.min(devicePixelRatio, 2);
  const { clientWidth: width, clientHeight: height } = canvas;
  canvas.width = Math.round(width * scale);
  canvas.height = Math.round(height * scale);
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  context.scale(scale, scale);
  context.font = `${width < 500 ? 12 : 14}px system-ui, sans-serif`;
  context.textBaseline = "middle";
  context.lineJoin = "round";
  return { context, width, height, scale };
}

/**
 * Writes a text on a backing, moved if need be so that it lies within the canvas.
 * @param {CanvasRenderingContext2D} context
 * @param {string} text
 * @param {Pair} middle
 * @param {string} colour
 * @param {string} backing
 */
export function paintLabel(context, text, [x, y], colour, backing) {
  const half = context.measureText(text).width / 2 + 3;
  const { clientWidth, clientHeight } = context.canvas;
  const left = Math.max(half, Math.min(x, clientWidth - half));
  const top = Math.max(9, Math.min(y, clientHeight - 9));
  Object.assign(context, { fillStyle: backing, globalAlpha: 0.88 });
  context.fillRect(left - half, top - 8, 2 * half, 16);
  Object.assign(context, { textAlign: "center", fillStyle: colour, globalAlpha: 1 });
  context.fillText(text, left, top);
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Pair[]} points A point whose y is not a number breaks the line.
 * @param {string} colour
 * @param {number} width
 * @param {number[]} dashes
 */
export function paintLine(context, points, colour, width, dashes = []) {
  Object.assign(context, { strokeStyle: colour, lineWidth: width });
  context.setLineDash(dashes);
  context.beginPath();
  points.forEach(([x, y], index) => {
    if (Number.isFinite(points[index - 1]?.[1])) context.lineTo(x, y);
    else context.moveTo(x, y);
  });
  context.stroke();
  context.setLineDash([]);
}
