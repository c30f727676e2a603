// What a student does with a page: mouse, fingers and keys, clips, and a course.
import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import {
  PHONE,
  exportPage,
  pixelOf,
  potentialAt,
  reach,
  scenarioFile,
  useSystemOpenGl,
  waitForTime,
  withPage,
} from "./support.js";

useSystemOpenGl();

const SHEET = `[parameters]
cell.model = "textbook-ventricle"
tissue.width = 40
tissue.height = 30
tissue.dx = 0.625
tissue.diffusion = 0.16
solver.dt = 0.2
solver.accepted_error = 30
`;
const QUIZ = `title = "Quiz"
${SHEET}
[[steps]]
text = "Click the mark."
click = { action = "stimulate", x = 5, y = 15, radius = 5 }
play = 60
[[steps]]
text = "Will it reach the **edge**?"
choices = ["No", "Yes"]
answer = 2
explanation = "Waves do not fade."
compare = { cell.drug.INa = 0 }
play = 120
[[steps]]
text = "The end."
`;

const timeOf = (page) => page.evaluate(() => window.rotorlab.lesson.stage.session.original.time);

/** The red of the canvas at a point of the screen. */
function redAt(page, pixel) {
  return page.evaluate(([x, y]) => {
    const canvas = document.querySelector(".scenes canvas");
    const { left, top, width } = canvas.getBoundingClientRect();
    const scale = canvas.width / width;
    return canvas.getContext("2d").getImageData((x - left) * scale, (y - top) * scale, 1, 1).data[0];
  }, pixel);
}

test("a click starts a wave, which a drawn scar stops, and Reset clears both", async () => {
  await withPage(exportPage(scenarioFile(SHEET), "--no-clips"), {}, async (page) => {
    await page.getByRole("button", { name: "Pause" }).click();
    await page.getByLabel("Scar").check();
    await page.mouse.move(...(await pixelOf(page, 28, 0)));
    await page.mouse.down();
    await page.mouse.move(...(await pixelOf(page, 28, 30)), { steps: 5 });
    await page.mouse.up();
    assert.equal(await potentialAt(page, 28, 20), null);

    await page.getByLabel("Stimulate").check();
    const [near, beyond] = [await pixelOf(page, 22, 6), await pixelOf(page, 36, 20)];
    assert.ok((await redAt(page, near)) < 30);
    const clicked = await timeOf(page);
    await page.mouse.move(...(await pixelOf(page, 6, 14)));
    await page.mouse.down();
    await page.mouse.move(...(await pixelOf(page, 6, 20)), { steps: 2 });
    await page.mouse.up();
    await waitForTime(page, clicked + 110);
    await page.getByRole("button", { name: "Pause" }).click();
    assert.ok((await potentialAt(page, 22, 6)) > -20);
    assert.ok((await redAt(page, near)) > 220);
    assert.ok((await potentialAt(page, 36, 20)) < -80);
    assert.ok((await redAt(page, beyond)) < 30);

    await page.getByRole("button", { name: "Reset" }).click();
    await reach(page, 1, "playing");
    assert.ok((await potentialAt(page, 22, 6)) < -80);
    assert.notEqual(await potentialAt(page, 28, 20), null);
  });
});

test("on a phone a tap starts a wave, unless the chosen slider blocks it", async () => {
  const file = exportPage(scenarioFile(SHEET), "--no-clips", "--controls", "cell.drug.INa,cell.drug.ICaL");
  await withPage(file, PHONE, async (page) => {
    assert.equal(await page.getByRole("slider").count(), 2);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), PHONE.viewport.width);
    const highestAfterTap = async () => {
      await page.evaluate(() => scrollTo(0, 0));
      await page.touchscreen.tap(...(await pixelOf(page, 6, 15)));
      await waitForTime(page, (await timeOf(page)) + 100);
      return page.evaluate(() =>
        Math.max(...window.rotorlab.lesson.stage.session.original.rows.map((row) => row.Vm_centre_mV)),
      );
    };
    assert.ok((await highestAfterTap()) > 0);
    await page.getByRole("button", { name: "Reset" }).tap();
    await reach(page, 1, "playing");
    for (const slider of await page.getByRole("slider").all()) await slider.fill("100");
    await page.getByText("100 % block").nth(1).waitFor();
    assert.ok((await highestAfterTap()) < -80);
  });
});

test("the hint makes a spiral at the first try", async () => {
  await withPage(exportPage("make-a-spiral", "--no-clips", "--set", "view.speed=5"), {}, async (page) => {
    await page.mouse.click(...(await pixelOf(page, 3, 75)));
    await page.waitForFunction(() => window.rotorlab.lesson.stage.picture.scenes[0].cues.length > 0);
    assert.equal(await page.locator(".play").textContent(), "Play", "The run waits at the ring.");
    const [x, y] = await page.evaluate(() => window.rotorlab.lesson.stage.picture.scenes[0].cues[0].node);
    await page.mouse.click(...(await pixelOf(page, 0.625 * x + 9, 0.625 * y - 7)));
    await waitForTime(page, (await timeOf(page)) + 600);
    assert.match(await page.locator(".clock").textContent(), /rotor/);
  });
});

test("a lesson goes by its mark and by keys, forwards and back, whatever the student tries", async () => {
  await withPage(exportPage(scenarioFile(QUIZ), "--no-clips"), {}, async (page) => {
    await page.mouse.click(...(await pixelOf(page, 5.5, 15.5)));
    await reach(page, 2);
    assert.equal(await page.locator(".text strong").first().textContent(), "edge");
    await page.getByRole("button", { name: "Shock" }).click();
    await waitForTime(page, 70);
    await page.keyboard.press("a");
    await reach(page, 2, "played");
    assert.equal(await timeOf(page), 180, "The shock was taken back.");
    assert.match(await page.locator(".text").textContent(), /No, the answer is B\. Waves do not fade\./);
    await page.getByText("The copy. Class I drug: flecainide (Na⁺): 100 % block").waitFor();

    await page.keyboard.press("PageUp");
    await reach(page, 2);
    assert.equal(await timeOf(page), 60);
    await page.locator(".scenes figure").nth(1).waitFor({ state: "hidden" });
    await page.keyboard.press("PageUp");
    await reach(page, 1);
    await page.locator(".scenes canvas").first().focus();
    // The pointer starts on the step's mark, and moves nearly 2 mm a key.
    for (const key of [...Array(10).fill("ArrowRight"), "Enter"]) await page.keyboard.press(key);
    await waitForTime(page, 40);
    await page.keyboard.press("Space");
    assert.ok((await potentialAt(page, 24, 15)) > -20);
  });
});

test("users' text is shown and never run", async () => {
  const text = `</script><img src=x onerror="window.hit=1"><!-- <script>window.hit=2</script> &amp; é`;
  const quoted = JSON.stringify(text);
  const lesson = scenarioFile(`title = ${quoted}\nsummary = ${quoted}\n${SHEET}
[[steps]]
text = ${quoted}
choices = [${quoted}, "B"]
answer = 1
explanation = ${quoted}
play = 1`);
  const title = `</title>${text}`;
  await withPage(exportPage(lesson, lesson, "--no-clips", "--title", title), {}, async (page) => {
    assert.equal(await page.title(), title);
    assert.equal(await page.locator("nav span").first().textContent(), text);
    await page.locator("nav a").first().click();
    await page.locator(".choice").first().click();
    await reach(page, 1, "played");
    assert.equal(await page.locator("h1").textContent(), text);
    assert.equal(await page.locator(".text").textContent(), `${text}A${text}BBRight. ${text}`);
    assert.equal(await page.locator("img").count(), 0);
    assert.equal(await page.evaluate(() => window.hit), undefined);
  });
});

/** How bright the clip is at its middle. */
function brightnessOfClip(page) {
  return page.evaluate(async () => {
    const video = document.querySelector("video");
    while (video.seeking || video.readyState < 2) await new Promise((resolve) => setTimeout(resolve, 20));
    const context = new OffscreenCanvas(1, 1).getContext("2d");
    context.drawImage(video, 0.5 * video.videoWidth, 0.2 * video.videoHeight, 8, 8, 0, 0, 1, 1);
    return context.getImageData(0, 0, 1, 1).data[0];
  });
}

test("clips stand in where the browser has no float textures, and can be scrubbed", async () => {
  const file = exportPage(scenarioFile(QUIZ.replace("play = 60", "play = 150")));
  assert.ok(fs.statSync(file).size < 1e6);
  const beforeLoading = () => (WebGL2RenderingContext.prototype.getExtension = () => null);
  await withPage(file, { beforeLoading }, async (page) => {
    assert.match(await page.locator("body > .note").textContent(), /no float textures, so you see recordings/);
    assert.ok((await brightnessOfClip(page)) < 40);
    await page.getByRole("slider").fill("180");
    assert.ok((await brightnessOfClip(page)) > 200);
    assert.equal(await page.locator(".clock").textContent(), "135 ms");
    await page.keyboard.press("PageDown");
    await reach(page, 2);
    await page.locator(".choice").nth(1).click();
    await reach(page, 2, "played");
    assert.match(await page.locator(".text").textContent(), /Right\. Waves do not fade\./);
  });
});

test("a course has a table of contents, and leads from a live lesson to another science", async () => {
  await withPage(exportPage(scenarioFile(QUIZ), "p-rules", "--no-clips", "--until", "3"), PHONE, async (page) => {
    assert.deepEqual(await page.locator("nav small").allTextContents(), ["Live", "Recorded"]);
    await page.getByRole("link", { name: "Quiz" }).tap();
    for (const [step, phase] of [[1], [2], [2, "played"], [3, "played"]]) {
      await reach(page, step, phase);
      await page.locator(".lesson .main").tap();
    }
    await page.getByRole("heading", { name: "Five kinds of rule" }).waitFor();
    await page.waitForFunction(() => document.querySelector("video").currentTime > 0.2);
    await page.getByRole("link", { name: "Contents" }).tap();
    await page.locator("nav").waitFor();
  });
});
