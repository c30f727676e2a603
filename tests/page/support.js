// Runs Rotorlab and Chromium for the tests of exported pages. ROTORLAB and CHROMIUM may name the programs.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { after } from "node:test";
import { pathToFileURL } from "node:url";
import { inflateSync } from "node:zlib";
import { chromium } from "playwright-core";

const folder = fs.mkdtempSync(path.join(os.tmpdir(), "rotorlab page é "));
let fileCount = 0;
let browser;
const flags = ["--enable-unsafe-swiftshader", "--disable-quic"];

after(async () => {
  await browser?.close();
  fs.rmSync(folder, { recursive: true });
});

export const LAPTOP = { viewport: { width: 1280, height: 720 } };
export const PHONE = { viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true };

/** Chromium's own renderer is the default. The system's is a second compiler of GLSL, and is faster. */
export function useSystemOpenGl() {
  flags.push("--use-gl=angle", "--use-angle=gl-egl", "--ignore-gpu-blocklist", "--enable-gpu");
}

export function rotorlab(...words) {
  return execFileSync(process.env.ROTORLAB ?? "build/rotorlab", words, { encoding: "utf8", stdio: "pipe" });
}

export function newPath(ending) {
  return path.join(folder, `${++fileCount}${ending}`);
}

export function scenarioFile(text) {
  const file = newPath(".toml");
  fs.writeFileSync(file, `format = 2\nsimulation = "cardiac"\nuntil = 200\n${text}`);
  return file;
}

export function exportPage(...words) {
  const file = newPath(".html");
  rotorlab("page", ...words, "--out", file);
  return file;
}

/** Opens a page from the disk for `use`. It must make no request, and log no error. */
export async function withPage(file, options, use) {
  const { beforeLoading, ...screen } = options;
  browser ??= await chromium.launch({
    executablePath: process.env.CHROMIUM ?? execFileSync("sh", ["-c", "command -v chromium"]).toString().trim(),
    args: flags,
    env: { ...process.env, EGL_PLATFORM: "surfaceless" },
  });
  const context = await browser.newContext({ ...LAPTOP, ...screen });
  const page = await context.newPage();
  const address = pathToFileURL(file).href;
  const faults = [];
  page.setDefaultTimeout(300_000);
  page.on("pageerror", (error) => faults.push(error.stack));
  page.on("console", (message) => {
    if (message.type() === "error" || /INVALID_/.test(message.text())) faults.push(message.text());
  });
  page.on("request", (request) => {
    if (request.url() !== address && !/^(data|blob):/.test(request.url())) faults.push(`Asked for ${request.url()}`);
  });
  if (beforeLoading) await page.addInitScript(beforeLoading);
  await page.goto(address);
  await page
    .waitForSelector("nav, .lesson[data-phase=asking], .lesson[data-phase=playing], .note:not(:empty)", {
      timeout: 30_000,
    })
    .finally(() => assert.deepEqual(faults, []));
  await use(page);
  assert.deepEqual(faults, []);
  await context.close();
}

/** Waits until the lesson asks for a step, counted from 1, or has played it. */
export function reach(page, step, phase = "asking") {
  return page.waitForFunction(
    ([index, wanted]) => window.rotorlab.lesson?.index === index && window.rotorlab.lesson.phase === wanted,
    [step - 1, phase],
  );
}

/** Where a place of the tissue, in mm, is on the screen. */
export async function pixelOf(page, x, y) {
  await page.waitForFunction(() => window.rotorlab.lesson.stage.picture.scenes[0].box.width > 1);
  return page.evaluate(
    (place) => {
      const [scene] = window.rotorlab.lesson.stage.picture.scenes;
      const { left, top } = scene.canvas.getBoundingClientRect();
      const pixel = scene.pixelOf(place.map((length) => length / scene.grid.spacing));
      return [left + pixel[0], top + pixel[1]];
    },
    [x, y],
  );
}

/** The page's potential at a place; null where there is no tissue. */
export function potentialAt(page, x, y) {
  return page.evaluate(
    (place) => {
      const run = window.rotorlab.lesson.stage.session.original;
      const { nx, spacing } = run.tissue.data.grid;
      const value = run.readSummary()[4 * (Math.round(place[1] / spacing) * nx + Math.round(place[0] / spacing))];
      return value < -1e8 ? null : value;
    },
    [x, y],
  );
}

export function waitForTime(page, time) {
  return page.waitForFunction((wanted) => window.rotorlab.lesson.stage.session.original.time >= wanted, time);
}

/** The array Vm of a VTK image that Rotorlab wrote, in blocks that are compressed one by one. */
function potentialsOfImage(file) {
  const text = fs.readFileSync(file, "utf8").match(/Name="Vm[^>]*>\s*([^<\s]+)/)[1];
  const blockCount = Number(Buffer.from(text.slice(0, 12), "base64").readBigUInt64LE());
  const headLength = 4 * Math.ceil((8 * (3 + blockCount)) / 3);
  const head = Buffer.from(text.slice(0, headLength), "base64");
  let body = Buffer.from(text.slice(headLength), "base64");
  const blocks = Array.from({ length: blockCount }, (_, block) => {
    const packed = body.subarray(0, Number(head.readBigUInt64LE(8 * (3 + block))));
    body = body.subarray(packed.length);
    return inflateSync(packed);
  });
  return new Float32Array(new Uint8Array(Buffer.concat(blocks)).buffer);
}

/** The host solver's last potentials and its series, for the original or the "copy". */
export function hostRun(scenario, until, side = "") {
  const out = newPath("");
  rotorlab("run", scenario, "--device", "host", "--until", String(until), "--fields", "Vm", "--out", out);
  const fields = path.join(out, side, "fields");
  const [columns, ...rows] = fs
    .readFileSync(path.join(out, side, "series.csv"), "utf8")
    .trim()
    .split("\n")
    .map((line) => line.split(","));
  return {
    potentials: potentialsOfImage(
      path.join(
        fields,
        fs.readdirSync(fields).find((name) => name.endsWith(".vti")),
      ),
    ),
    rows: rows.map((row) => Object.fromEntries(columns.map((column, index) => [column, parseFloat(row[index])]))),
  };
}
