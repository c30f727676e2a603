// How large the next configuration is, and where everything goes in it.

// The nearest membrane round this one that does not dissolve.
INLINE uint destinationOf(const World* world, uint index) {
  do {
    index = world->membranes[index].parent;
  } while (kindOf(world, index) == DISSOLUTION);
  return index;
}

// Counts what is on its way to each membrane.
__kernel void route(WORLD_PARAMETERS) {
  MAKE_WORLD;
  const uint index = get_global_id(0);
  if (index >= facts.count) return;
  const uint rule = plans[index].rule;
  if (index == 0) status->skinRule = rule;
  const uint kind = kindOf(&world, index);
  if (kind == DIVISION && membranes[index].size > 1) atomic_max(&status->parentDividesAt, facts.step);
  if (index == 0 || (kind != SEND_OUT && kind != DISSOLUTION)) return;
  __global uint* arrivals = &plans[destinationOf(&world, index)].arrivals;
  // Many senders together must not overflow the sum.
  if (atomic_add(arrivals, 1 + (kind == DISSOLUTION ? plans[index].room : 0)) > facts.alphabet)
    atomic_min(arrivals, facts.alphabet + 1);
}

#define MOST_DOUBLINGS 32

// New membranes and the three kinds of room; then copies, stocks, and how many act and how many change the
// tree.
INLINE ulong8 needsOf(const World* world, uint index) {
  if (index >= world->facts.count) return 0;
  __global Plan* plan = world->plans + index;
  const Membrane own = world->membranes[index];
  const uint kind = kindOf(world, index);
  uint doublings = kind == DIVISION;
  for (uint outer = world->status->parentDividesAt == world->facts.step ? own.parent : NONE; outer != NONE;
       outer = world->membranes[outer].parent)
    doublings += kindOf(world, outer) == DIVISION;
  plan->doublings = min(doublings, (uint)MOST_DOUBLINGS);
  const ulong copies = kind == DISSOLUTION ? 0 : 1ul << plan->doublings;
  const ulong room = copies * roomOf(world, plan);
  const ulong reshapes = kind < DISSOLUTION ? 0 : (own.size > 1 ? 1ul << 32 : 1);
  return (ulong8)(copies, own.size > 1 ? 0 : room, own.size > 1 ? room : 0, inboxRoomOf(world, plan),
                  plan->copies, own.length, plan->charge || plan->rule != NONE, reshapes);
}

INLINE ulong8 summed(ulong8 first, ulong8 second) {
  return first + min(second, ~first);
}

// The sum over the lanes before this one; scratch[LANE_COUNT - 1] is left with that over all.
INLINE ulong8 sumBefore(ulong8 own, __local ulong8* scratch) {
  scratch[LANE] = own;
  SYNC();
  for (uint reach = 1; reach < LANE_COUNT; reach *= 2) {
    const ulong8 earlier = LANE >= reach ? scratch[LANE - reach] : (ulong8)(0);
    SYNC();
    scratch[LANE] = summed(scratch[LANE], earlier);
    SYNC();
  }
  return LANE == 0 ? (ulong8)(0) : scratch[LANE - 1];
}

// A work-group sums one block of membranes. There is a place for the one after the last, too.
__kernel void measure(WORLD_PARAMETERS, __local ulong8* scratch) {
  MAKE_WORLD;
  ulong8 total = 0;
  const uint first = get_group_id(0) * facts.blockLength;
  for (uint start = first; start < first + facts.blockLength && start <= facts.count; start += LANE_COUNT) {
    const ulong8 before = summed(total, sumBefore(needsOf(&world, start + LANE), scratch));
    if (start + LANE <= facts.count) places[start + LANE] = convert_uint4(before.lo);
    total = summed(total, scratch[LANE_COUNT - 1]);
    SYNC();
  }
  if (LANE == 0) blocks[get_group_id(0)] = total;
}

// One work-group turns the blocks' sums into the sums before each.
__kernel void sumBlocks(WORLD_PARAMETERS, __local ulong8* scratch) {
  const uint blockCount = facts.count / facts.blockLength + 1;
  ulong8 total = 0;
  for (uint start = 0; start < blockCount; start += LANE_COUNT) {
    const bool exists = start + LANE < blockCount;
    const ulong8 before = summed(total, sumBefore(exists ? blocks[start + LANE] : (ulong8)(0), scratch));
    if (exists) blocks[start + LANE] = before;
    total = summed(total, scratch[LANE_COUNT - 1]);
    SYNC();
  }
  if (LANE == 0) vstore8(total, 0, status->totals);
}
