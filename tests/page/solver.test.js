// The page's solver against the host's, which has double precision and shares no code with it.
import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { exportPage, hostRun, scenarioFile, withPage } from "./support.js";

/** Compares every node at the end, and every trace at every tick. */
async function expectAgreement(context, text, until, side = "") {
  const scenario = scenarioFile(text);
  const host = hostRun(scenario, until, side);
  await withPage(exportPage(scenario, "--no-clips"), {}, async (page) => {
    const own = await page.evaluate(
      async ([time, isCopy]) => {
        await window.rotorlab.open();
        const { stage } = window.rotorlab.lesson;
        stage.toggle();
        stage.session.advanceTo(time * stage.live.ticksPerMs);
        const run = isCopy ? stage.session.copy : stage.session.original;
        return { potentials: [...run.readSummary().filter((_, index) => index % 4 === 0)], rows: run.rows };
      },
      [until, side === "copy"],
    );
    assert.deepEqual(
      own.potentials.map((value) => value < -1e8),
      [...host.potentials].map(Number.isNaN),
      "The scars differ.",
    );
    assert.ok(
      host.rows.some((row) => row.excited_percent > 10),
      "There was no wave to compare.",
    );
    assert.equal(own.rows.length, host.rows.length);
    let worst = host.potentials.reduce(
      (most, value, node) => Math.max(most, Math.abs(value - own.potentials[node]) || 0),
      0,
    );
    host.rows.forEach((row, tick) => {
      for (const [column, value] of Object.entries(row).filter((entry) => !Number.isNaN(entry[1]))) {
        if (column.startsWith("Vm_")) worst = Math.max(worst, Math.abs(value - own.rows[tick][column]));
        if (column.endsWith("_uA_per_uF"))
          assert.ok(
            Math.abs(value - own.rows[tick][column]) < 0.05 + 0.02 * Math.abs(value),
            `${column} at ${row.time_ms} ms`,
          );
      }
    });
    context.diagnostic(`The largest difference is ${worst.toPrecision(2)} mV.`);
    assert.ok(worst < 1, `They differ by ${worst} mV.`);
  });
}

const WAVE_FROM_THE_LEFT = `
[[events]]
action = "stimulate"
x = 0
y = 2
radius = 2
[[events]]
action = "probe"
x = 9
y = 3
`;

const MODELS = [
  "aliev-panfilov",
  "beeler-reuter",
  "bueno-orovio",
  "courtemanche",
  "drouhard-roberge",
  "fenton-karma",
  "mitchell-schaeffer",
  "modified-mitchell-schaeffer",
  "ten-tusscher",
  "textbook-ventricle",
];
const corpus = `${process.env.ROTORLAB_CORPUS}/cellmodels/cellml1/ten_tusscher_model_2006_epi.cellml`;

for (const model of [...MODELS, corpus]) {
  const skip = model === corpus && !fs.existsSync(corpus) && "ROTORLAB_CORPUS is not set.";
  test(`a wave crosses a sheet of ${model.split("/").at(-1)}`, { skip }, (context) =>
    expectAgreement(
      context,
      `[parameters]
cell.model = "${model}"
tissue.width = 10
tissue.height = 4
tissue.dx = 0.25
${WAVE_FROM_THE_LEFT}`,
      70,
    ),
  );
}

test("regions, scars, fibrosis, fibres and spatial factors", (context) =>
  expectAgreement(
    context,
    `[parameters]
cell.model = "textbook-ventricle"
tissue.width = 24
tissue.height = 16
tissue.dx = 0.4
tissue.diffusion = 0.2
tissue.anisotropy = 3
tissue.fibre_angle = 1
spatial.tissue.fibre_angle = "60 * sin(x / 10)"
spatial.tissue.diffusion = "1 - y / 40"
spatial.cell.drug.IKr = "1 - x / 40"
scar.where = "(x - 12)^2 + (y - 12)^2 < 6"
fibrosis.share = 0.04
region.other.where = "x > 18"
region.other.cell.model = "fenton-karma"
region.other.anisotropy = 1.5
border.cell.drug.INa = 0.7
measure.currents = "on"
${WAVE_FROM_THE_LEFT}
[[events]]
at = 20
action = "border"
x = 6
y = 9
x2 = 20
y2 = 5
radius = 2
[[events]]
at = 30
action = "obstacle"
x = 16
y = 0
x2 = 14
y2 = 6
radius = 1
[[events]]
at = 60
action = "erase"
what = "paint"
x = 15
y = 3
radius = 2
`,
    110,
  ));

test("a spiral, sliders, a pacemaker and a waiting event", (context) =>
  expectAgreement(
    context,
    `[parameters]
cell.model = "textbook-ventricle"
tissue.width = 100
tissue.height = 75
tissue.dx = 0.625
tissue.periodic = "y"
tissue.start = "spiral"
[[events]]
at = 10.3
action = "pacemaker"
x = 35
y = 1
radius = 3
period = 41.5
[[events]]
action = "stimulate-box"
left = 0.9
strength = -3
duration = 5
intervals = "3x20 90 50"
protocol = "cooling"
[[events]]
at = 152
action = "stop"
protocol = "cooling"
[[events]]
at = 30
action = "set"
cell.drug.IKr = 0.8
tissue.anisotropy = 2
tissue.fibre_angle = 30
[[events]]
when = { column = "Vm_centre_mV", falls_through = -60 }
action = "stimulate-where"
where = "x < 3"
`,
    300,
  ));

test("a ring, with a coupling that shortens the step", (context) =>
  expectAgreement(
    context,
    `[parameters]
cell.model = "fenton-karma"
cell.set = "1"
tissue.shape = "cable"
tissue.width = 80
tissue.dx = 0.2
tissue.periodic = "x"
tissue.start = "wave"
[[events]]
at = 100
action = "set"
tissue.diffusion = 0.4
`,
    150,
  ));

test("the blocked bar of Wang et al., and its release", (context) =>
  expectAgreement(
    context,
    `[parameters]
cell.model = "beeler-reuter"
tissue.width = 12
tissue.height = 12
tissue.dx = 0.25
tissue.start = "wang-bars"
[[events]]
at = 15
action = "unblock"
`,
    30,
  ));

test("a copy with another cell model", (context) =>
  expectAgreement(
    context,
    `[parameters]
cell.model = "fenton-karma"
tissue.width = 10
tissue.height = 4
tissue.dx = 0.25
[comparison]
key = "cell.model"
value = "textbook-ventricle"
${WAVE_FROM_THE_LEFT}`,
    70,
    "copy",
  ));
