// Interprets a cell model's expressions in double precision, for what is too rare or too precise for a shader.

/** @type {Record<string, (a: number, b: number, c: number) => number>} */
const OPERATIONS = {
  negate: (a) => -a,
  exp: Math.exp,
  exprel: (a) => (a === 0 ? 1 : Math.expm1(a) / a),
  log: Math.log,
  sqrt: Math.sqrt,
  sin: Math.sin,
  cos: Math.cos,
  tan: Math.tan,
  asin: Math.asin,
  acos: Math.acos,
  atan: Math.atan,
  abs: Math.abs,
  floor: Math.floor,
  ceil: Math.ceil,
  add: (a, b) => a + b,
  subtract: (a, b) => a - b,
  multiply: (a, b) => a * b,
  divide: (a, b) => a / b,
  power: Math.pow,
  less: (a, b) => Number(a < b),
  lessOrEqual: (a, b) => Number(a <= b),
  equal: (a, b) => Number(a === b),
  select: (a, b, c) => (a !== 0 ? b : c),
};

/**
 * @param {Expressions} expressions
 * @param {{constants: number[], step?: number, states?: number[]}} inputs
 * @returns {number[]}
 */
export function evaluate({ nodes, outputs }, { constants, step = 0, states = [] }) {
  const values = new Float64Array(nodes.length);
  nodes.forEach(([op, first = 0, second = 0, third = 0], index) => {
    const a = Number(first);
    if (op === "number") values[index] = a;
    else if (op === "constant") values[index] = constants[a];
    else if (op === "state") values[index] = states[a];
    else if (op === "step") values[index] = step;
    else values[index] = OPERATIONS[op](values[a], values[Number(second)], values[Number(third)]);
  });
  return outputs.map((index) => values[index]);
}
