// Plays the clip of each step, in place of a live run. The charts are part of its picture, and so always in step.
import { bytesOf } from "./data.js";
import { button, element } from "./dom.js";

export class ClipStage {
  /**
   * @param {ClipData[]} clips
   * @param {(error: Error) => void} onFailure
   */
  constructor(clips, onFailure) {
    this.clips = clips;
    this.clip = clips[0];
    this.ownClip = clips[0];
    this.onUndone = () => {};
    this.markLabel = "";
    this.isAsking = false;
    /** Called when the student does what the step asks. */
    this.onAsked = () => {};
    /** @type {(() => void) | null} */
    this.done = null;
    this.video = element("video", {
      muted: true,
      playsInline: true,
      ariaLabel: "A recording of this step",
      onclick: () => this.toggle(),
      ontimeupdate: () => this.showTime(),
      onplay: () => this.showTime(),
      onpause: () => this.showTime(),
      onended: () => this.finish(),
      onerror: () => onFailure(new Error("This browser cannot play the clip, which is H.264 video.")),
    });
    // The picture before a step has its mark, which the video does not.
    this.poster = element("img", { alt: "The run before this step", onclick: () => this.toggle() });
    this.playButton = button("Play", () => this.toggle(), { className: "play" });
    this.scrubber = element("input", { type: "range", min: "0", max: "200", ariaLabel: "Time in this step" });
    this.scrubber.oninput = () => this.scrub();
    this.clock = element("span", { className: "clock" });
    this.bar = element("div", { className: "bar" }, this.playButton, this.scrubber, this.clock);
    const frame = element("div", { className: "frame clip" }, this.video, this.poster);
    this.view = element("section", { className: "stage" }, frame, this.bar);
    const enlarge = () => (document.fullscreenElement ? document.exitFullscreen() : this.view.requestFullscreen());
    this.bar.append(
      button("⛶", enlarge, { ariaLabel: "Full screen", title: "Full screen", hidden: !document.fullscreenEnabled }),
    );
    this.extra = null;
  }

  /**
   * @param {number} index
   * @param {() => void} done
   */
  prepare(index, done) {
    // A step's text is about what has just happened, so that is the clip to scrub.
    this.load(this.clips.slice(0, index).findLast((clip) => clip.video) ?? this.clips[index]);
    this.ownClip = this.clips[index];
    Object.assign(this.poster, { src: this.ownClip.poster, hidden: false });
    this.isAsking = true;
    this.showTime();
    done();
  }

  /** @param {ClipData} clip */
  load(clip) {
    this.dispose();
    this.clip = clip;
    if (clip.video) this.video.src = URL.createObjectURL(new Blob([bytesOf(clip.video)], { type: "video/mp4" }));
    this.scrubber.disabled = this.playButton.disabled = !clip.video;
  }

  /**
   * @param {number} index
   * @param {() => void} done
   */
  perform(index, done) {
    this.isAsking = false;
    if (!this.clips[index].video) return done();
    this.load(this.clips[index]);
    this.done = done;
    this.play();
  }

  play() {
    this.poster.hidden = true;
    // It is refused if a pause or another clip comes first, or if the browser wants a tap. The button then says Play.
    this.video.play().catch(() => this.showTime());
  }

  finish() {
    const { done } = this;
    this.done = null;
    done?.();
  }

  skip() {
    this.video.pause();
    this.video.currentTime = this.video.duration || 0;
    this.finish();
  }

  toggle() {
    if (this.isAsking && this.ownClip.video) this.onAsked();
    else if (!this.video.paused) this.video.pause();
    else if (this.clip.video) this.play();
  }

  scrub() {
    const { video } = this;
    const share = this.scrubber.valueAsNumber / 200;
    video.pause();
    this.poster.hidden = true;
    // At the very end, the video would report that it has ended, and the lesson would move on.
    video.currentTime = Math.min(share, 0.999) * (video.duration || 0);
    this.showTime();
  }

  showTime() {
    const { video, clip } = this;
    const share = clip === this.ownClip || this.poster.hidden ? video.currentTime / video.duration || 0 : 1;
    this.playButton.textContent = video.paused ? "Play" : "Pause";
    this.scrubber.valueAsNumber = 200 * share;
    this.clock.textContent = `${(clip.from + share * (clip.until - clip.from)).toFixed(0)} ${clip.unit}`;
    this.scrubber.ariaValueText = this.clock.textContent;
  }

  dispose() {
    const { video } = this;
    const address = video.src;
    this.done = null;
    video.removeAttribute("src");
    video.load();
    URL.revokeObjectURL(address);
  }
}
