// The diffusion operator of a sheet or a cable. It is that of core/cardiac/anatomy/coupling.cpp, made anew in the
// page because students paint scars.
import { nodeOfPlace, placeAt } from "./grid.js";

export const OUTSIDE = 0;
export const SCAR = 3;

/** @param {number} label */
export function isLiving(label) {
  return label !== OUTSIDE && label !== SCAR;
}

/**
 * The anisotropy and the share of tissue.diffusion that a region has.
 * @param {RegionData} region
 * @param {Values} values
 */
export function conductionOfRegion({ prefix }, values) {
  return {
    share: prefix === "" ? 1 : Number(values[`${prefix}conductivity`]),
    anisotropy: Number(values[`${prefix || "tissue."}anisotropy`]),
  };
}

/**
 * The tensor of the square or segment with these corners, as its xx, yy and xy parts.
 * @param {TissueData} tissue
 * @param {number[]} corners
 * @param {(place: number) => {share: number, anisotropy: number}} regionAt
 * @param {number} angle By which the fibres are turned, in radians.
 */
function tensorOf({ arrays }, corners, regionAt, angle) {
  let resistance = 0;
  let resistanceAcross = 0;
  let [fibreX, fibreY, firstAngle] = [0, 0, 0];
  for (const place of corners) {
    const { share, anisotropy } = regionAt(place);
    const along = share * (arrays.diffusionFactors?.[place] ?? 1);
    // The corners are like resistors in series, so their harmonic mean holds.
    resistance += 1 / along;
    resistanceAcross += anisotropy / along;
    const own = (arrays.fibreAngles?.[place] ?? 0) + angle * (arrays.angleFactors?.[place] ?? 1);
    if (place === corners[0]) firstAngle = own;
    const sign = Math.cos(own - firstAngle) < 0 ? -1 : 1;
    fibreX += sign * Math.cos(own);
    fibreY += sign * Math.sin(own);
  }
  const across = corners.length / resistanceAcross;
  const extra = (corners.length / resistance - across) / (fibreX ** 2 + fibreY ** 2);
  return [across + extra * fibreX ** 2, across + extra * fibreY ** 2, extra * fibreX * fibreY];
}

/**
 * Finds the weights of each node's neighbours. The first half of `weights` has four for each node: left, right, below
 * and above. The second half has the diagonal ones: lower left, upper left, lower right and upper right.
 * @param {TissueData} tissue
 * @param {Float32Array} labels With the paint.
 * @param {Values} values
 */
export function couple(tissue, labels, values) {
  const { grid } = tissue;
  const count = labels.length;
  const regions = new Map(tissue.regions.map((region) => [region.label, conductionOfRegion(region, values)]));
  /** @param {number} place */
  const regionAt = (place) => regions.get(labels[place]) ?? { share: 0, anisotropy: 1 };
  const angle = (Number(values["tissue.fibre_angle"]) * Math.PI) / 180;
  const cornerNumbers = grid.ny > 1 ? [0, 1, 2, 3] : [0, 1];
  const sums = new Float64Array(8 * count);
  const elementCounts = new Uint8Array(count);
  for (let element = 0; element < count; ++element) {
    const [x, y] = nodeOfPlace(grid, element);
    const corners = cornerNumbers.map((corner) => placeAt(grid, x + (corner & 1), y + (corner >> 1)));
    if (corners.some((place) => place < 0 || !isLiving(labels[place]))) continue;
    const [xx, yy, xy] = tensorOf(tissue, corners, regionAt, angle);
    corners.forEach((place, corner) => {
      const isRight = 1 - (corner & 1);
      const isAbove = 1 - (corner >> 1);
      sums[4 * place + isRight] += xx;
      ++elementCounts[place];
      if (grid.ny === 1) return;
      sums[4 * place + 2 + isAbove] += yy;
      sums[4 * (count + place) + 2 * isRight + isAbove] += isRight === isAbove ? xy : -xy;
    });
  }
  const weights = new Float32Array(sums.length);
  let slants = false;
  for (let index = 0; index < sums.length; ++index) {
    weights[index] = (2 * sums[index]) / Math.max(elementCounts[(index >> 2) % count], 1);
    slants ||= index >= 4 * count && Math.abs(weights[index]) > 1e-12;
  }
  return { weights, slants, conducts: elementCounts };
}
