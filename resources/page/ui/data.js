// Unpacks what lib/page has put into the page.

/** @param {string} base64 */
export function bytesOf(base64) {
  return Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
}

/**
 * Fills in the tissues' arrays.
 * @param {LiveData} live
 */
export async function unpackArrays({ tissues }) {
  for (const tissue of tissues) {
    tissue.arrays ??= {};
    for (const [name, packed] of Object.entries(tissue.packed)) {
      const stream = new Blob([bytesOf(packed)]).stream().pipeThrough(new DecompressionStream("deflate"));
      const planes = new Uint8Array(await new Response(stream).arrayBuffer());
      const bytes = planes.map((_, index) => planes[(index & 3) * (planes.length / 4) + (index >> 2)]);
      tissue.arrays[name] = new Float32Array(bytes.buffer);
    }
  }
}
