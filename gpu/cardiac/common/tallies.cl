// What the kernels of every way of stepping report about a tick. The TALLY_COUNT counters are the number of
// tips, the first node that blew up, and then parts of the number of excited nodes. tallies.h reads them.

INLINE void noteBlowUp(__global int* tallies, int node) {
  atomic_max(tallies + 1, INT_MAX - node);
}

// Work-groups share out many counters, so that they seldom wait for each other.
INLINE void noteExcited(__global int* tallies, int nodes) {
  const int group = get_group_id(1) * get_num_groups(0) + get_group_id(0);
  if (nodes > 0) atomic_add(tallies + 2 + group % (TALLY_COUNT - 2), nodes);
}

// Interpolates the moment, within a step that began at `time`, at which the potential rose through the level.
INLINE void noteFiring(__global float* activation, scalar before, scalar after, float time, scalar step,
                       scalar level) {
  if (before < level && after >= level)
    *activation = time + (float)(step * (level - before) / (after - before));
}

// What a step of a stimulus makes of a potential.
INLINE scalar stimulated(scalar potential, scalar amount, scalar ceiling) {
  if (!(potential < ceiling)) return potential;
  return potential + amount < ceiling ? potential + amount : ceiling;
}
