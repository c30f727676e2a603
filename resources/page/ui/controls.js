// The tools, buttons, sliders and teaching aids that the lecturer chose.
import { button, element, numberText } from "./dom.js";

/**
 * Such as "50 % block". A drug is a factor on a current, and is shown as the share that it blocks.
 * @param {ParameterData} parameter
 * @param {number | string} value
 */
export function valueText({ isBlock, unit, choiceLabels }, value) {
  if (typeof value === "string") return choiceLabels[value] ?? value;
  return `${numberText(isBlock ? Math.round(1e4 - 1e4 * value) / 100 : value)} ${unit.replace(/u([AFM])/g, "µ$1")}`.trim();
}

/**
 * @param {ParameterData} parameter
 * @param {(value: number) => void} onChange
 */
function makeSlider(parameter, onChange) {
  const { label, help, low, high, isBlock } = parameter;
  const [first, last] = isBlock ? [high, low] : [low, high];
  const input = element("input", { type: "range", min: "0", max: "100" });
  input.oninput = () => onChange(Number((first + (input.valueAsNumber / 100) * (last - first)).toPrecision(6)));
  const shown = element("span", { className: "value" });
  return {
    view: element("label", { className: "slider", title: help }, element("span", {}, label), shown, input),
    /** @param {number} value */
    show(value) {
      input.valueAsNumber = (100 * (value - first)) / (last - first);
      shown.textContent = input.ariaValueText = valueText(parameter, value);
    },
  };
}

export class Controls {
  /**
   * @param {LiveData} live
   * @param {object} actions
   * @param {(key: string) => void} actions.press
   * @param {(values: Values) => void} actions.set
   * @param {(key: string, isOn: boolean) => void} actions.showAid
   */
  constructor(live, { press, set, showAid }) {
    this.tool = live.tools.at(0);
    const tools = live.tools.map((tool, index) => {
      const input = element("input", { type: "radio", name: "tool", checked: index === 0 });
      input.onchange = () => (this.tool = tool);
      return element("label", { title: tool.help }, input, tool.label);
    });
    this.buttons = new Map(
      live.buttons.map(({ key, label, help }) => [key, button(label, () => press(key), { title: help })]),
    );
    this.sliders = new Map(
      live.sliders.map((key) => [key, makeSlider(live.parameters[key], (value) => set({ [key]: value }))]),
    );
    this.boxes = new Map(live.aids.map(({ key }) => [key, element("input", { type: "checkbox" })]));
    const aids = live.aids.map(({ key, label, help }) => {
      const box = /** @type {HTMLInputElement} */ (this.boxes.get(key));
      box.onchange = () => showAid(key, box.checked);
      return element("label", { className: "aid", title: help }, box, label);
    });
    this.view = element(
      "section",
      { className: "controls", ariaLabel: "Controls" },
      element("h2", {}, "Try it yourself"),
      element("div", { className: "row tools", role: "radiogroup", ariaLabel: "What a click does" }, ...tools),
      element("div", { className: "row" }, ...this.buttons.values()),
      ...[...this.sliders.values()].map(({ view }) => view),
      ...aids,
    );
  }

  /**
   * @param {Values} values
   * @param {Set<string>} aids
   * @param {string} highlight The key of the control that a lesson points at.
   */
  show(values, aids, highlight) {
    for (const [key, slider] of this.sliders) {
      slider.show(Number(values[key]));
      slider.view.classList.toggle("cued", key === highlight);
    }
    for (const [key, view] of this.buttons) view.classList.toggle("cued", key === highlight);
    for (const [key, box] of this.boxes) box.checked = aids.has(key);
  }
}
