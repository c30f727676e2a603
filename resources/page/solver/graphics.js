// The WebGL 2 context, and the few kinds of object that the player makes in it.

/** @typedef {{texture: WebGLTexture, width: number, height: number, layers: number}} Layers */
/** @typedef {{program: WebGLProgram, locations: Map<string, WebGLUniformLocation | null>}} Program */

export class Graphics {
  /**
   * Throws an Error that says what the browser lacks.
   * @param {PageData["shaders"]} shaders
   */
  constructor(shaders) {
    this.shaders = shaders;
    this.canvas = document.createElement("canvas");
    const gl = this.canvas.getContext("webgl2", { antialias: false, depth: false });
    if (!gl) throw new Error("This browser has no WebGL 2");
    if (!gl.getExtension("EXT_color_buffer_float")) throw new Error("This browser has no float textures");
    this.gl = gl;
    /** @type {Map<string, Program>} */
    this.programs = new Map();
  }

  /**
   * An array of textures with four floats in each texel.
   * @param {number} width
   * @param {number} height
   * @param {number} layers
   * @returns {Layers}
   */
  makeLayers(width, height, layers) {
    const { gl } = this;
    if (Math.max(width, height) > gl.getParameter(gl.MAX_TEXTURE_SIZE))
      throw new Error("This browser's textures are too small for the tissue");
    const texture = gl.createTexture();
    gl.bindTexture(gl.TEXTURE_2D_ARRAY, texture);
    gl.texStorage3D(gl.TEXTURE_2D_ARRAY, 1, gl.RGBA32F, width, height, layers);
    for (const filter of [gl.TEXTURE_MIN_FILTER, gl.TEXTURE_MAG_FILTER])
      gl.texParameteri(gl.TEXTURE_2D_ARRAY, filter, gl.NEAREST);
    const made = { texture, width, height, layers };
    this.write(made, new Float32Array(4 * width * height * layers));
    return made;
  }

  /**
   * @param {Layers} target
   * @param {Float32Array} values
   */
  write({ texture, width, height, layers }, values) {
    const { gl } = this;
    gl.bindTexture(gl.TEXTURE_2D_ARRAY, texture);
    gl.texSubImage3D(gl.TEXTURE_2D_ARRAY, 0, 0, 0, 0, width, height, layers, gl.RGBA, gl.FLOAT, values);
  }

  /**
   * A framebuffer that draws into `count` layers at once.
   * @param {Layers} target
   * @param {number} first
   * @param {number} count
   */
  makeTarget({ texture }, first = 0, count = 1) {
    const { gl } = this;
    const framebuffer = gl.createFramebuffer();
    gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
    const attachments = Array.from({ length: count }, (_, index) => gl.COLOR_ATTACHMENT0 + index);
    attachments.forEach((point, index) => gl.framebufferTextureLayer(gl.FRAMEBUFFER, point, texture, 0, first + index));
    gl.drawBuffers(attachments);
    if (gl.checkFramebufferStatus(gl.FRAMEBUFFER) !== gl.FRAMEBUFFER_COMPLETE)
      throw new Error("This browser cannot draw into float textures");
    return framebuffer;
  }

  /**
   * @param {WebGLFramebuffer} framebuffer
   * @param {number} width
   * @param {number} height
   * @param {number} attachment
   */
  read(framebuffer, width, height, attachment = 0) {
    const { gl } = this;
    const values = new Float32Array(4 * width * height);
    gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
    gl.readBuffer(gl.COLOR_ATTACHMENT0 + attachment);
    gl.readPixels(0, 0, width, height, gl.RGBA, gl.FLOAT, values);
    return values;
  }

  /**
   * The program of a fragment shader that covers the viewport. Each is compiled once.
   * @param {string} source
   * @returns {Program}
   */
  programOf(source) {
    const known = this.programs.get(source);
    if (known) return known;
    const { gl } = this;
    const program = gl.createProgram();
    const head = "#version 300 es\nprecision highp float;\nprecision highp int;\nprecision highp sampler2DArray;\n";
    /** @type {[GLenum, string][]} */
    const stages = [
      [gl.VERTEX_SHADER, this.shaders.cover],
      [gl.FRAGMENT_SHADER, source],
    ];
    for (const [kind, text] of stages) {
      const shader = /** @type {WebGLShader} */ (gl.createShader(kind));
      gl.shaderSource(shader, head + text);
      gl.compileShader(shader);
      gl.attachShader(program, shader);
    }
    gl.linkProgram(program);
    if (!gl.getProgramParameter(program, gl.LINK_STATUS))
      throw new Error(`This browser cannot compile the cell model (${gl.getProgramInfoLog(program)?.trim()})`);
    const made = { program, locations: new Map() };
    this.programs.set(source, made);
    return made;
  }

  /**
   * Runs a program over a rectangle of a framebuffer, or of the canvas.
   * @param {Program} program
   * @param {WebGLFramebuffer | null} framebuffer
   * @param {[number, number, number, number]} rectangle
   * @param {Record<string, Layers | number | Float32Array>} uniforms An array is one of vec4.
   */
  draw({ program, locations }, framebuffer, rectangle, uniforms) {
    const { gl } = this;
    gl.useProgram(program);
    let unit = 0;
    for (const [name, value] of Object.entries(uniforms)) {
      if (!locations.has(name)) locations.set(name, gl.getUniformLocation(program, name));
      const location = locations.get(name) ?? null;
      if (typeof value === "number") {
        gl.uniform1f(location, value);
      } else if (value instanceof Float32Array) {
        gl.uniform4fv(location, value);
      } else {
        gl.activeTexture(gl.TEXTURE0 + unit);
        gl.bindTexture(gl.TEXTURE_2D_ARRAY, value.texture);
        gl.uniform1i(location, unit++);
      }
    }
    gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
    gl.viewport(...rectangle);
    gl.drawArrays(gl.TRIANGLES, 0, 3);
  }
}
