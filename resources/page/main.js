// The page as a whole: its table of contents, the part that is open, and the keys.
import { Graphics } from "./solver/graphics.js";
import { ClipStage } from "./ui/clip_stage.js";
import { unpackArrays } from "./ui/data.js";
import { button, element } from "./ui/dom.js";
import { Lesson } from "./ui/lesson.js";
import { LiveStage } from "./ui/live_stage.js";

class Player {
  /** @param {PageData} data */
  constructor(data) {
    this.data = data;
    /** @type {Graphics | null} */
    this.graphics = null;
    /** @type {Lesson | null} */
    this.lesson = null;
    this.openings = 0;
    this.heading = element("h1");
    this.contentsLink = element("a", { href: "#contents" }, "Contents");
    this.note = element("p", { className: "note", role: "status" });
    this.main = element("main");
    document.body.replaceChildren(element("header", {}, this.heading, this.contentsLink), this.note, this.main);
    addEventListener("hashchange", () => this.open());
    addEventListener("keydown", (event) => this.takeKey(event));
  }

  /** Opens the part whose number is in the address, or else the table of contents. */
  async open() {
    const { parts, title } = this.data;
    const index = parts.length === 1 ? 0 : Number(location.hash.slice(1)) - 1;
    const part = parts[index];
    const opening = ++this.openings;
    this.lesson?.stage.dispose();
    this.lesson = null;
    this.note.textContent = "";
    document.title = this.heading.textContent = part?.title ?? title;
    this.contentsLink.hidden = parts.length === 1 || !part;
    this.main.replaceChildren(...(part ? [] : [this.contents()]));
    if (!part) return;
    if (part.live) await unpackArrays(part.live);
    const stage = opening === this.openings ? this.stageFor(part) : null;
    if (!stage) return;
    const after = parts[index + 1];
    const following = after ? { title: after.title, open: () => (location.hash = String(index + 2)) } : null;
    const reset = () => this.open().then(() => document.getElementById("reset")?.focus({ preventScroll: true }));
    stage.bar.append(button("Reset", reset, { id: "reset", title: "Starts again from the beginning" }));
    const keys = "Keys: Page Down and Page Up for steps, Space to play. On the tissue, arrows and Enter.";
    this.lesson = new Lesson(part, stage, following);
    this.main.append(
      stage.view,
      element("aside", {}, this.lesson.view, stage.extra ?? "", element("p", { className: "keys" }, keys)),
    );
  }

  contents() {
    const entries = this.data.parts.map(({ title, summary, live }, index) => {
      const kind = element("small", {}, live ? "Live" : "Recorded");
      const link = element(
        "a",
        { href: `#${index + 1}` },
        element("strong", {}, title),
        kind,
        element("span", {}, summary),
      );
      return element("li", {}, link);
    });
    return element("nav", { ariaLabel: "Contents" }, element("ol", {}, ...entries));
  }

  /** @param {PartData} part */
  stageFor({ live, clips }) {
    /** @param {Error} error */
    const onFailure = (error) => (this.note.textContent = `${error.message} Reset starts again.`);
    if (!live) return new ClipStage(clips, onFailure);
    try {
      if (!this.graphics || this.graphics.gl.isContextLost()) {
        this.graphics = new Graphics(this.data.shaders);
        const lost = new Error("The browser has taken the graphics card away.");
        this.graphics.canvas.addEventListener("webglcontextlost", () => onFailure(lost));
      }
      return new LiveStage(this.graphics, live, onFailure);
    } catch (error) {
      const outcome =
        clips.length > 0
          ? "so you see recordings in place of the live tissue"
          : "and this page has no recordings. Try another browser";
      this.note.textContent = `${/** @type {Error} */ (error).message}, ${outcome}.`;
      return clips.length > 0 ? new ClipStage(clips, onFailure) : null;
    }
  }

  /** @param {KeyboardEvent} event */
  takeKey(event) {
    const { lesson } = this;
    const { key, target } = event;
    if (!lesson || event.defaultPrevented || event.altKey || event.ctrlKey || event.metaKey) return;
    const isInInput = target instanceof HTMLInputElement;
    if (key === "PageDown" || (key === "ArrowRight" && !isInInput)) lesson.next();
    else if (key === "PageUp" || (key === "ArrowLeft" && !isInInput)) lesson.back();
    else if (key === " " && !isInInput && !(target instanceof HTMLButtonElement)) lesson.stage.toggle();
    else if (/^[a-f]$/i.test(key)) lesson.choose(key.toUpperCase().charCodeAt(0) - 65);
    else return;
    event.preventDefault();
  }
}

const player = new Player(JSON.parse(document.getElementById("rotorlab-data")?.textContent ?? ""));
// For tests, and for the curious in the browser's console.
Object.assign(window, { rotorlab: player });
player.open();
