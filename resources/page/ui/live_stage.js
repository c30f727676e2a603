// Plays a session in time with the screen, for a lesson's steps and for the student's own experiments.
import { nearestNode, strokePatch } from "../solver/grid.js";
import { Session } from "../solver/session.js";
import { placeForReentry } from "../teaching/hint.js";
import { Controls } from "./controls.js";
import { button, element } from "./dom.js";
import { LiveView } from "./live_view.js";

/** @import {Graphics} from "../solver/graphics.js" */
/** @import {Cue} from "./scene.js" */

/** How long a frame may spend on stepping, in ms: while the run plays, and while it skips ahead. */
const PLAYING_BUDGET = 30;
const SKIPPING_BUDGET = 200;

export class LiveStage {
  /**
   * Throws an Error if the browser cannot run the tissue.
   * @param {Graphics} graphics
   * @param {LiveData} live
   * @param {(error: Error) => void} onFailure
   */
  constructor(graphics, live, onFailure) {
    this.live = live;
    this.onFailure = onFailure;
    this.session = new Session(graphics, live);
    this.picture = new LiveView(this.session, (from, to) => this.useTool(from, to));
    this.controls = new Controls(live, {
      press: (key) => this.press(key),
      set: (values) => this.act({ kind: "set", values }),
      showAid: (key, isOn) => (isOn ? this.aids.add(key) : this.aids.delete(key)),
    });
    this.playButton = button("Play", () => this.toggle(), { className: "play" });
    this.clock = element("span", { className: "clock" });
    this.bar = element("div", { className: "bar" }, this.playButton, this.clock);
    this.view = element("section", { className: "stage" }, ...this.picture.views, this.bar);
    this.extra = this.controls.view;
    /** Called when the student does what the step asks. */
    this.onAsked = () => {};
    /** Called when what the student has tried is undone. */
    this.onUndone = () => {};
    this.markLabel = "";

    this.step = live.steps[0];
    this.aids = new Set(this.step.view.aids);
    this.isAsking = false;
    this.hadHint = false;
    /** @type {ReturnType<Session["save"]>[]} The run at the start of each step that has been reached. */
    this.starts = [];
    /** The student has changed the run since the lesson last did. */
    this.hasStrayed = false;
    /** @type {{tick: number, skips: boolean, done: () => void} | null} */
    this.goal = null;
    this.isPlaying = false;
    this.dueTicks = 0;
    this.lastFrame = 0;
    this.needsDrawing = true;
    this.listeners = new AbortController();
    this.listen();
    this.frameRequest = requestAnimationFrame((now) => this.onFrame(now));
  }

  /** A paused run is drawn again only after something that may change its look. */
  listen() {
    const options = { signal: this.listeners.signal };
    const redraw = () => (this.needsDrawing = true);
    for (const name of ["resize", "keydown", "change", "focusin", "focusout"]) addEventListener(name, redraw, options);
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", redraw, options);
  }

  /**
   * Goes to the moment at which a step's text is shown. What the student has tried since the last step is undone, so
   * that the text stays true.
   * @param {number} index
   * @param {() => void} done
   */
  prepare(index, done) {
    const arrive = () => {
      this.starts[index] ??= this.session.save();
      this.step = this.live.steps[index];
      this.aids = new Set(this.step.view.aids);
      this.isAsking = true;
      if (this.step.mark) this.picture.scenes[0].pointer = nearestNode(this.live.tissues[0].grid, this.step.mark);
      done();
    };
    if (this.starts[index]) {
      this.goBackTo(index);
      arrive();
    } else if (this.hasStrayed) {
      this.perform(index - 1, () => this.prepare(index, done));
      this.skip();
    } else {
      this.runFor(this.live.steps[index].skip, true, arrive);
    }
  }

  /** @param {number} index */
  goBackTo(index) {
    if (this.hasStrayed) this.onUndone();
    this.session.restore(this.starts[index]);
    Object.assign(this, { hasStrayed: false, isPlaying: false, goal: null, needsDrawing: true });
  }

  /**
   * Does a step, and plays it.
   * @param {number} index
   * @param {() => void} done
   */
  perform(index, done) {
    const { events, comparison, play } = this.live.steps[index];
    if (this.hasStrayed) this.goBackTo(index);
    this.isAsking = false;
    this.session.post(events);
    if (comparison) this.session.compare(comparison);
    this.runFor(play, false, done);
  }

  /**
   * @param {number} duration
   * @param {boolean} skips
   * @param {() => void} done
   */
  runFor(duration, skips, done) {
    const { original } = this.session;
    this.goal = { tick: original.state.tick + original.tickAt(duration), skips, done };
    this.isPlaying = true;
    this.checkGoal();
  }

  checkGoal() {
    const { goal } = this;
    if (!goal || this.session.tick < goal.tick) return;
    Object.assign(this, { goal: null, isPlaying: false, needsDrawing: true });
    goal.done();
  }

  /** Goes to the end of the step that is playing as fast as it can. */
  skip() {
    if (!this.goal) return;
    this.goal.skips = true;
    this.isPlaying = true;
  }

  toggle() {
    this.isPlaying = !this.isPlaying;
    this.needsDrawing = true;
  }

  /** @param {EventData[]} events */
  postOwn(events) {
    if (this.goal?.skips) return;
    this.session.post(events);
    this.hasStrayed = this.needsDrawing = true;
    // Nothing comes of a stimulus until time passes.
    this.isPlaying ||= events.some(({ action }) => action.kind === "stimulate");
  }

  /** @param {ActionData} action */
  act(action) {
    this.postOwn([{ time: 0, side: "both", condition: null, action }]);
  }

  /** @param {string} key */
  press(key) {
    if (this.isAsking && this.step.highlight === key) this.onAsked();
    else this.postOwn(this.live.buttons.find((one) => one.key === key)?.events ?? []);
  }

  /**
   * @param {Pair} from
   * @param {Pair} to
   */
  useTool(from, to) {
    if (!this.controls.tool) return;
    const { action, radius } = this.controls.tool;
    const isDrag = from !== to;
    if (action.kind === "probe") {
      if (!isDrag) this.act({ ...action, node: to });
    } else if ("where" in action && !(isDrag && "period" in action && action.period > 0)) {
      this.act({ ...action, where: strokePatch(this.live.tissues[0].grid, from, to, radius) });
    }
  }

  /** @returns {Cue[]} */
  cues() {
    const { grid } = this.live.tissues[0];
    const { mark } = this.step;
    if (this.isAsking && mark)
      return [
        { node: nearestNode(grid, mark), radius: 0.035 * grid.nx, label: this.markLabel, take: () => this.onAsked() },
      ];
    const hint = this.aids.has("hint") ? placeForReentry(this.session.original) : null;
    // The back of a wave passes too quickly for a finger, so the run waits when the ring appears.
    if (hint && !this.hadHint && !this.goal?.skips) this.isPlaying = false;
    this.hadHint = hint !== null;
    if (!hint) return [];
    const radius = hint.radius * grid.spacing;
    const where = strokePatch(grid, hint.node, hint.node, radius);
    const take = () =>
      this.act({
        kind: "stimulate",
        where,
        radius,
        strength: 50,
        ceiling: 0,
        duration: 2,
        period: 0,
        starts: [0],
        protocol: "",
      });
    return [{ ...hint, label: "Click here for a spiral", take }];
  }

  /** @param {number} seconds Since the last frame. */
  advance(seconds) {
    const { session, goal } = this;
    const skips = goal?.skips || session.tick < session.original.state.tick;
    this.dueTicks = skips ? Infinity : this.dueTicks + seconds * this.step.view.speed * this.live.ticksPerMs;
    const target = Math.min(session.tick + Math.floor(this.dueTicks), goal?.tick ?? Infinity);
    // A slow device plays more slowly, and never owes time.
    this.dueTicks = skips ? 0 : this.dueTicks % 1;
    const deadline = performance.now() + (skips ? SKIPPING_BUDGET : PLAYING_BUDGET);
    const batch = Math.ceil(25 / session.original.tissue.stepsPerTick);
    while (session.tick < target && performance.now() < deadline)
      session.advanceTo(Math.min(target, session.tick + batch));
    this.needsDrawing = true;
    this.checkGoal();
  }

  draw() {
    const { original } = this.session;
    const cues = this.cues();
    const rotors = original.state.tracks.filter((track) => track.counts).length;
    this.playButton.textContent = this.isPlaying ? "Pause" : "Play";
    this.clock.textContent = `${original.time.toFixed(0)} ms${rotors > 0 ? `, ${rotors} rotor${rotors > 1 ? "s" : ""}` : ""}`;
    this.controls.show(original.tissue.state.values, this.aids, this.isAsking ? this.step.highlight : "");
    this.picture.draw(this.step.view, this.aids, cues);
  }

  /** @param {number} now */
  onFrame(now) {
    const seconds = Math.min((now - this.lastFrame) / 1000, 0.2);
    this.lastFrame = now;
    this.frameRequest = requestAnimationFrame((next) => this.onFrame(next));
    try {
      this.hasStrayed ||= this.isPlaying && !this.goal;
      if (this.isPlaying) this.advance(seconds);
      if (this.needsDrawing) this.draw();
    } catch (error) {
      this.isPlaying = false;
      this.onFailure(/** @type {Error} */ (error));
    }
    this.needsDrawing = false;
  }

  dispose() {
    cancelAnimationFrame(this.frameRequest);
    this.listeners.abort();
    this.session.dispose();
  }
}
