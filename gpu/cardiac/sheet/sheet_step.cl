// One time step of LANES nodes. The scheme is that of core/cardiac/anatomy/coupling.h.

typedef struct {
  scalar xx, yy, xy;
} StepConstants;

INLINE real ifLinked(whole links, int bit, real value) {
#if LANES == 1 || !DOUBLE_PRECISION
  return (links & bit) != 0 ? value : NUMBER(0.0);
#else
  return TO_REAL((links & bit) / bit) * value;
#endif
}

// On a GPU, the neighbours are read from a tile in local memory.
#if LANES == 1
#define NEARBY __local
#else
#define NEARBY __global
#endif

INLINE real diffusion(NEARBY const scalar* v, real here, int pitch, whole links, bool interior,
                      StepConstants d) {
  const real east = d.xx * (LOAD(v + 1) - here);
  const real west = d.xx * (LOAD(v - 1) - here);
  const real north = d.yy * (LOAD(v + pitch) - here);
  const real south = d.yy * (LOAD(v - pitch) - here);
  if (interior && d.xy == 0) return (east + west) + (north + south);
  const real northEast = LOAD(v + pitch + 1);
  const real northWest = LOAD(v + pitch - 1);
  const real southWest = LOAD(v - pitch - 1);
  const real southEast = LOAD(v - pitch + 1);
  if (interior) {
    return (east + west) + (north + south) + d.xy / 2 * ((northEast - northWest) + (southWest - southEast));
  }
  const real flux = ifLinked(links, NORTH_EAST, east + north + d.xy * (northEast - here)) +
                    ifLinked(links, NORTH_WEST, west + north - d.xy * (northWest - here)) +
                    ifLinked(links, SOUTH_WEST, west + south + d.xy * (southWest - here)) +
                    ifLinked(links, SOUTH_EAST, east + south - d.xy * (southEast - here));
#if LANES == 1
  const real squares = popcount(links & SQUARES);
#else
  const real squares = TO_REAL((links & 1) + (links >> 1 & 1) + (links >> 2 & 1) + (links >> 3 & 1));
#endif
  return squares > NUMBER(0.0) ? 2 * flux / squares : NUMBER(0.0);
}

// The reaction of LANES nodes, whose states y it steps. The potential is y[0].
INLINE void stepStates(real* y, real diffused, whole links, UNIFORMS uniform, __global const scalar4* table) {
  real column[ROW_LENGTH + 1];
#if ROW_LENGTH > 0
  lookUp(column, table, y[0]);
#endif
  react(y, column, uniform, 1 - ifLinked(links, BLOCKED, NUMBER(1.0)));
  y[0] += diffused;
}
