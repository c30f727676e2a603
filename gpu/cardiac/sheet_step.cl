// One time step of LANES nodes. The scheme is that of core/cardiac/host_sheet_solver.cpp.

typedef struct {
  scalar xx, yy, xy;
  scalar rowAtZero, rowsPerUnit;
} StepConstants;

INLINE real hasLink(whole links, int bit) {
  return TO_REAL((links & bit) / bit);
}

INLINE real diffusion(__global const scalar* v, real here, int pitch, whole links, bool interior,
                      StepConstants d) {
  const real east = d.xx * (LOAD(v + 1) - here);
  const real west = d.xx * (LOAD(v - 1) - here);
  const real north = d.yy * (LOAD(v + pitch) - here);
  const real south = d.yy * (LOAD(v - pitch) - here);
  const real northEast = LOAD(v + pitch + 1);
  const real northWest = LOAD(v + pitch - 1);
  const real southWest = LOAD(v - pitch - 1);
  const real southEast = LOAD(v - pitch + 1);
  if (interior) {
    return (east + west) + (north + south) + d.xy / 2 * ((northEast - northWest) + (southWest - southEast));
  }
  const real a = hasLink(links, NORTH_EAST);
  const real b = hasLink(links, NORTH_WEST);
  const real c = hasLink(links, SOUTH_WEST);
  const real e = hasLink(links, SOUTH_EAST);
  const real flux =
      a * (east + north + d.xy * (northEast - here)) + b * (west + north - d.xy * (northWest - here)) +
      c * (west + south + d.xy * (southWest - here)) + e * (east + south - d.xy * (southEast - here));
  const real squares = a + b + c + e;
  return squares > NUMBER(0.0) ? 2 * flux / squares : NUMBER(0.0);
}

// Only kernels pass `restrict`: Oclgrind cannot run an inlined function that has it.
#define STEP_ARGUMENTS(UNALIASED)                                                                          \
  __global const scalar *UNALIASED v, __global scalar *UNALIASED nextV, __global scalar *UNALIASED others, \
      __global const uchar *UNALIASED links, __constant scalar *uniform,                                   \
      __global const scalar4 *UNALIASED table, StepConstants constants, int pitch

INLINE void stepNodes(int node, bool interior, STEP_ARGUMENTS()) {
  const int at = marginOf(pitch) + node;
  __global scalar* own = others + placeOf(node, 1);
  real y[STATE_COUNT];
  y[0] = ALIGNED(v + at);
#pragma unroll
  for (int i = 1; i < STATE_COUNT; ++i) y[i] = ALIGNED(own + (i - 1) * BLOCK);
  const whole link = LOAD_LINKS(links + node);
  const real diffused = diffusion(v + at, y[0], pitch, link, interior, constants);

  real column[ROW_LENGTH + 1];
#if ROW_LENGTH > 0
  lookUp(column, table, y[0], constants.rowAtZero, constants.rowsPerUnit);
#endif
  react(y, column, uniform, 1 - hasLink(link, BLOCKED));

  ALIGNED(nextV + at) = y[0] + diffused;
#pragma unroll
  for (int i = 1; i < STATE_COUNT; ++i) ALIGNED(own + (i - 1) * BLOCK) = y[i];
}
