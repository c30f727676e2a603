// Every built-in lesson that runs live is played by its buttons, and has to keep its promises in the page.
import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { exportPage, reach, rotorlab, useSystemOpenGl, withPage } from "./support.js";

useSystemOpenGl();

const LIVE_LESSONS = ["action-potential", "threshold", "drugs", "ring", "spiral", "scar", "fibrillation", "stopping"];

/** As `rotorlab lesson` measures. The page counts rotors and excited nodes only every 10 ms, and at a step's end. */
function measure(name, { rows, lastStimulus }) {
  if (name === "last_stimulus") return lastStimulus;
  const [column, statistic = "last"] = name.split(":").reverse();
  const known = rows.filter((row) => column in row);
  const values = known.map((row) => row[column]);
  assert.ok(values.length > 0, `There is no ${column}.`);
  const max = Math.max(...values);
  return { last: values.at(-1), max, min: Math.min(...values), argmax: known[values.indexOf(max)].time_ms }[statistic];
}

test("these are all the built-in lessons that run live", () => {
  const lessons = rotorlab("list").match(/lesson-[\w-]+/g);
  const plan = rotorlab("page", ...lessons, "--plan", "--out", "unused.html").split("\n");
  assert.deepEqual(
    lessons.filter((_, index) => plan[index].includes("runs live")),
    LIVE_LESSONS.map((name) => `lesson-${name}`),
  );
});

for (const name of LIVE_LESSONS) {
  test(`lesson-${name} keeps its promises`, async () => {
    const file = exportPage(`lesson-${name}`, "--no-clips");
    assert.ok(fs.statSync(file).size < 1e6);
    await withPage(file, {}, async (page) => {
      const steps = await page.evaluate(() => window.rotorlab.data.parts[0].live.steps);
      let checked = 0;
      for (const [index, { play, expectations }] of steps.entries()) {
        if (play === 0 && index === steps.length - 1) break;
        await reach(page, index + 1);
        const from = await page.evaluate(() => window.rotorlab.lesson.stage.session.original.time);
        // The second press skips to the end of the step.
        await page.evaluate(
          (presses) => {
            for (let press = 0; press < presses; ++press) document.querySelector(".lesson .main").click();
          },
          play > 0 ? 2 : 1,
        );
        await page.waitForFunction(
          (now) => window.rotorlab.lesson.index > now || window.rotorlab.lesson.phase === "played",
          index,
        );
        const sides = await page.evaluate(
          (start) =>
            window.rotorlab.lesson.stage.session.runs.map((run) => ({
              rows: [...run.rows.filter((row) => row.time_ms > start), run.survey()],
              lastStimulus: run.state.watches.at(-1)?.reply,
            })),
          from,
        );
        for (const { measure: what, bounds, isOfCopy } of expectations) {
          const value = measure(what, sides[Number(isOfCopy)]);
          const { above = -Infinity, below = Infinity } = bounds;
          const holds = "is" in bounds ? value === bounds.is : value > above && value < below;
          assert.ok(holds, `Step ${index + 1}: ${what} is ${value}, against ${JSON.stringify(bounds)}.`);
          ++checked;
        }
        if (await page.locator(".choice.right").count()) await page.keyboard.press("PageDown");
      }
      assert.equal(checked, steps.flatMap((step) => step.expectations).length);
    });
  });
}
