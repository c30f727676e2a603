// Leads through the steps of a lesson, on a live stage or on one of clips.
import { button, element, nodesOfSpans } from "./dom.js";

/** @import {ClipStage} from "./clip_stage.js" */
/** @import {LiveStage} from "./live_stage.js" */

export class Lesson {
  /**
   * @param {PartData} part
   * @param {LiveStage | ClipStage} stage
   * @param {{title: string, open: () => void} | null} following The next part of the course.
   */
  constructor(part, stage, following) {
    this.part = part;
    this.stage = stage;
    this.following = following;
    this.index = 0;
    /** @type {"preparing" | "asking" | "playing" | "played"} */
    this.phase = "preparing";
    this.chosen = -1;
    this.heading = element("h2");
    this.body = element("div", { className: "text", ariaLive: "polite" });
    this.remark = element("p", { className: "note", role: "status" });
    this.backButton = button("Back", () => this.back());
    this.nextButton = button("Next", () => this.next(), { className: "main" });
    const buttons = element("div", { className: "row steps" }, this.backButton, this.nextButton);
    this.view = element("section", { className: "lesson" }, this.heading, this.body, buttons, this.remark);
    stage.onUndone = () => (this.remark.textContent = "What you tried was taken back, so that the lesson stays true.");
    stage.onAsked = () => (this.step.choices.length > 0 ? this.focusChoices() : this.perform());
    this.goTo(0);
  }

  get step() {
    return this.part.steps[this.index];
  }

  get isLast() {
    return this.index === this.part.steps.length - 1;
  }

  /** A question's answer has to be read before the lesson moves on. */
  get waitsAfterPlaying() {
    return this.isLast || this.step.choices.length > 0;
  }

  /** @param {number} index */
  goTo(index) {
    this.enter("preparing");
    this.stage.prepare(index, () => {
      Object.assign(this, { index, chosen: -1 });
      this.stage.markLabel = this.step.choices.length > 0 ? "Here" : "Click here";
      this.enter("asking");
      const { live, clips, isLesson } = this.part;
      const plays = live ? live.steps[index].play > 0 : clips[index].video !== "";
      // There is nothing to wait for in a plain scenario, or in closing words.
      if (!isLesson || (this.isLast && !plays && this.step.choices.length === 0)) this.perform();
    });
  }

  perform() {
    if (this.phase !== "asking") return;
    this.remark.textContent = "";
    this.enter("playing");
    // On a phone, the chart may have been scrolled away.
    scrollTo({ top: 0, behavior: "smooth" });
    this.stage.perform(this.index, () => (this.waitsAfterPlaying ? this.enter("played") : this.goTo(this.index + 1)));
  }

  /** @param {number} choice */
  choose(choice) {
    if (this.phase !== "asking" || choice >= this.step.choices.length) return;
    this.chosen = choice;
    this.perform();
    this.nextButton.focus({ preventScroll: true });
  }

  focusChoices() {
    this.body.querySelector("button")?.focus();
  }

  next() {
    if (!this.part.isLesson) this.following?.open();
    else if (this.phase === "asking") this.perform();
    else if (this.phase === "playing") this.skip();
    else if (this.phase === "played" && this.isLast) this.following?.open();
    else if (this.phase === "played") this.goTo(this.index + 1);
  }

  skip() {
    this.nextButton.textContent = "Skipping…";
    this.stage.skip();
  }

  /** To the start of this step if it has played, and else to the one before. */
  back() {
    const isAtStart = this.phase === "asking" || (this.isLast && this.step.choices.length === 0);
    if (this.part.isLesson) this.goTo(Math.max(0, this.index - Number(isAtStart)));
  }

  choiceButtons() {
    const { choices, answer } = this.step;
    return choices.map((spans, index) => {
      const letter = element("strong", {}, String.fromCharCode(65 + index));
      const choice = button("", () => this.choose(index), { className: "choice", disabled: this.phase !== "asking" });
      choice.append(letter, element("span", {}, ...nodesOfSpans(spans)));
      choice.classList.toggle("chosen", index === this.chosen);
      choice.classList.toggle("right", this.phase === "played" && index === answer);
      choice.classList.toggle("wrong", this.phase === "played" && index !== answer);
      // The other choices give their room to the explanation.
      choice.hidden = this.phase === "played" && index !== answer && index !== this.chosen;
      return choice;
    });
  }

  pictures() {
    const picture = element("img", {
      src: this.step.picture,
      alt: "The picture of this step",
      title: "Click to enlarge",
    });
    picture.onclick = () => picture.classList.toggle("enlarged");
    return this.step.picture ? [picture] : [];
  }

  verdict() {
    const { choices, answer, explanation } = this.step;
    if (choices.length === 0 || this.phase !== "played") return [];
    const letter = String.fromCharCode(65 + answer);
    const words = this.chosen === answer ? "Right. " : `${this.chosen < 0 ? "The" : "No, the"} answer is ${letter}. `;
    return [element("p", {}, element("strong", {}, words), ...nodesOfSpans(explanation))];
  }

  nextLabel() {
    if (this.part.isLesson && this.phase === "playing") return "Skip";
    if (this.part.isLesson && this.phase === "asking") {
      if (this.step.choices.length > 0) return "Show Me";
      return this.part.live?.steps[this.index].mark ? "Do It for Me" : "Next";
    }
    if (!this.isLast) return "Next";
    return this.following ? `Next: ${this.following.title}` : "";
  }

  /** @param {Lesson["phase"]} phase */
  enter(phase) {
    const { step, part, nextButton } = this;
    this.phase = phase;
    this.view.dataset.phase = phase;
    if (phase === "preparing") return;
    this.heading.textContent = part.isLesson ? `Step ${this.index + 1} of ${part.steps.length}` : "";
    this.body.replaceChildren(
      element("p", {}, ...nodesOfSpans(step.text)),
      ...this.pictures(),
      ...this.choiceButtons(),
      ...this.verdict(),
    );
    this.backButton.hidden = !part.isLesson;
    this.backButton.disabled = this.index === 0 && phase === "asking";
    nextButton.textContent = this.nextLabel();
    nextButton.hidden = nextButton.textContent === "";
    if (phase === "played" && step.choices.length > 0)
      nextButton.scrollIntoView({ block: "nearest", behavior: "smooth" });
  }
}
