// The arithmetic of a tissue, on the graphics card. A node's states lie four to a texel in an array of textures, with
// the potential first and its lagging average last.

/** @import {Graphics} from "./graphics.js" */

/** What the summary has for the potential where there is no tissue. */
export const NO_TISSUE = -1e9;
/** The most ticks between two calls of takeSamples(). */
export const MOST_SAMPLED_TICKS = 32;
const MOST_SAMPLED_TEXELS = 256;
/** Every WebGL 2 can draw into this many textures at once. */
const LAYERS_IN_A_PASS = 4;

export class Solver {
  /**
   * @param {Graphics} graphics
   * @param {TissueData} tissue
   */
  constructor(graphics, tissue) {
    const { nx, ny } = tissue.grid;
    this.graphics = graphics;
    this.tissue = tissue;
    this.layerCount = Math.floor(tissue.stateCount / 4) + 1;
    /** @type {[number, number, number, number]} */
    this.whole = [0, 0, nx, ny];
    this.passes = Array.from({ length: Math.ceil(this.layerCount / LAYERS_IN_A_PASS) }, (_, pass) => {
      const first = pass * LAYERS_IN_A_PASS;
      return { first, count: Math.min(LAYERS_IN_A_PASS, this.layerCount - first) };
    });
    /** The states now, and the room for the next ones. */
    this.sides = [0, 1].map(() => {
      const states = graphics.makeLayers(nx, ny, this.layerCount);
      return { states, targets: this.passes.map(({ first, count }) => graphics.makeTarget(states, first, count)) };
    });
    this.nodes = graphics.makeLayers(nx, ny, 1);
    this.weights = graphics.makeLayers(nx, ny, 2);
    this.summary = graphics.makeLayers(nx, ny, 1);
    this.summaryTarget = graphics.makeTarget(this.summary);
    this.wanted = graphics.makeLayers(MOST_SAMPLED_TEXELS, 1, 1);
    this.samples = graphics.makeLayers(MOST_SAMPLED_TEXELS, MOST_SAMPLED_TICKS, 1);
    this.samplesTarget = graphics.makeTarget(this.samples);
    this.sampledTicks = 0;
    this.constants = graphics.gl.createBuffer();
    this.diffusion = 0;
    this.lagWeight = 0;
    this.steppers = this.steppersFor(false);
    this.sampler = graphics.programOf(graphics.shaders.sample);
    this.summariser = graphics.programOf(`#define REGIONS ${tissue.regions.length}\n${graphics.shaders.summary}`);
  }

  get states() {
    return this.sides[0].states;
  }

  /** @param {boolean} slants Whether diagonal neighbours have weights. */
  steppersFor(slants) {
    const { tissue, graphics } = this;
    return this.passes.map(({ first, count }) => {
      const macros = {
        LAYERS: this.layerCount,
        FIRST_OUTPUT: first,
        OUTPUTS: count,
        LAG: `y[${tissue.stateCount >> 2}][${tissue.stateCount & 3}]`,
        CONSTANTS: Math.floor(tissue.uniformCount / 4) + 1,
        SLANTS: Number(slants),
      };
      const head = Object.entries(macros).map(([name, value]) => `#define ${name} ${value}\n`);
      return graphics.programOf(head.join("") + graphics.shaders.step + tissue.cellSource);
    });
  }

  /**
   * @param {Float32Array} weights
   * @param {boolean} slants
   */
  couple(weights, slants) {
    this.graphics.write(this.weights, weights);
    this.steppers = this.steppersFor(slants);
  }

  /**
   * @param {Float32Array} uniforms The terms of the cell models that are the same in every cell.
   * @param {number} diffusion tissue.diffusion * step / dx^2
   * @param {number} lagWeight How far the lagging potential moves towards the potential in a step.
   */
  configure(uniforms, diffusion, lagWeight) {
    const { gl } = this.graphics;
    gl.bindBuffer(gl.UNIFORM_BUFFER, this.constants);
    gl.bufferData(gl.UNIFORM_BUFFER, uniforms, gl.DYNAMIC_DRAW);
    this.diffusion = diffusion;
    this.lagWeight = lagWeight;
  }

  /**
   * Where a state of a node is in what readStates() gives.
   * @param {number} place
   * @param {number} state
   */
  indexOf(place, state) {
    return 4 * ((state >> 2) * this.whole[2] * this.whole[3] + place) + (state & 3);
  }

  readStates() {
    const [, , nx, ny] = this.whole;
    const values = new Float32Array(4 * nx * ny * this.layerCount);
    for (let layer = 0; layer < this.layerCount; ++layer) {
      const target = this.sides[0].targets[Math.floor(layer / LAYERS_IN_A_PASS)];
      values.set(this.graphics.read(target, nx, ny, layer % LAYERS_IN_A_PASS), 4 * nx * ny * layer);
    }
    return values;
  }

  /** @param {Float32Array} values */
  writeStates(values) {
    this.graphics.write(this.states, values);
  }

  /** @param {Float32Array} values See `nodes` in step.frag. */
  writeNodes(values) {
    this.graphics.write(this.nodes, values);
  }

  step() {
    const { graphics, nodes, weights, diffusion, lagWeight, states } = this;
    graphics.gl.bindBufferBase(graphics.gl.UNIFORM_BUFFER, 0, this.constants);
    this.steppers.forEach((stepper, pass) =>
      graphics.draw(stepper, this.sides[1].targets[pass], this.whole, { states, nodes, weights, diffusion, lagWeight }),
    );
    this.sides.reverse();
  }

  /** @param {[...Pair, number][]} texels The column, row and layer of each. */
  chooseSamples(texels) {
    const values = new Float32Array(4 * MOST_SAMPLED_TEXELS);
    texels.forEach((texel, index) => values.set(texel, 4 * index));
    this.graphics.write(this.wanted, values);
  }

  /** Notes the chosen texels on the card, since each read from it stalls the page. */
  sample() {
    const { states, wanted } = this;
    const row = this.sampledTicks++;
    this.graphics.draw(this.sampler, this.samplesTarget, [0, row, MOST_SAMPLED_TEXELS, 1], { states, wanted });
  }

  /** One row for each call of sample() since the last time. */
  takeSamples() {
    const rows = this.sampledTicks;
    this.sampledTicks = 0;
    const values = this.graphics.read(this.samplesTarget, MOST_SAMPLED_TEXELS, rows);
    const length = 4 * MOST_SAMPLED_TEXELS;
    return Array.from({ length: rows }, (_, row) => values.subarray(row * length, (row + 1) * length));
  }

  /** @param {Float32Array} recovery See summary.frag. */
  summarise(recovery) {
    const { states, nodes } = this;
    const uniforms = { states, nodes, recovery, lagState: this.tissue.stateCount };
    this.graphics.draw(this.summariser, this.summaryTarget, this.whole, uniforms);
  }

  readSummary() {
    return this.graphics.read(this.summaryTarget, this.whole[2], this.whole[3]);
  }

  dispose() {
    const { gl } = this.graphics;
    const textures = [this.nodes, this.weights, this.summary, this.wanted, this.samples];
    for (const { texture } of [...textures, ...this.sides.map((side) => side.states)]) gl.deleteTexture(texture);
    for (const target of [this.summaryTarget, this.samplesTarget, ...this.sides.flatMap((side) => side.targets)])
      gl.deleteFramebuffer(target);
    gl.deleteBuffer(this.constants);
  }
}
