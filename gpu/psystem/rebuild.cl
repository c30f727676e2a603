// The new tree. The copies of all membranes are numbered in their old order. Bit by bit from the lowest, a
// copy's own number says which daughter it is in, of each dividing membrane from itself outwards. For
// example, if a membrane and its parent both divide, it has four copies. Copy 2, binary 10, is its first
// daughter inside the parent's second.

INLINE uint copiesBefore(const World* world, uint index) {
  return placeOf(world, index).NEW_MEMBRANES;
}

// The membrane of which this is a copy.
INLINE uint originOf(const World* world, uint copy) {
  uint low = 0;
  for (uint high = world->facts.count; high - low > 1;) {
    const uint middle = low + (high - low) / 2;
    const bool isEarlier = copiesBefore(world, middle) <= copy;
    low = isEarlier ? middle : low;
    high = isEarlier ? high : middle;
  }
  return low;
}

// Of one copy of a membrane, with all that it then contains.
INLINE uint newSizeOf(const World* world, uint index) {
  return (copiesBefore(world, index + world->membranes[index].size) - copiesBefore(world, index)) >>
         world->plans[index].doublings;
}

// `reshaping` is 0 if none divides or dissolves, 1 if only leaves do, and otherwise 2.
__kernel void rebuild(WORLD_PARAMETERS, TARGET_PARAMETERS, __global uint4* descents, uint newCount,
                      uint reshaping) {
  MAKE_WORLD;
  const uint number = get_global_id(0);
  if (number >= newCount) return;
  const uint index = reshaping == 0 ? number : originOf(&world, number);
  const uint copy = number - copiesBefore(&world, index);
  __global const Plan* plan = plans + index;
  const bool divides = kindOf(&world, index) == DIVISION;
  const uint side = divides ? copy & 1 : 0;
  Membrane own = membranes[index];
  uint position = number;
  if (reshaping < 2) {
    if (divides) own.lineage = lineageAfter(&world, own.lineage, side, own.depth);
    if (index != 0) own.parent = copiesBefore(&world, own.parent);
  } else {
    uint withinParent = 0;
    position = own.depth = 0;
    for (uint at = index, sides = copy; at != 0;) {
      if (kindOf(&world, at) == DIVISION) {
        position += (sides & 1) * newSizeOf(&world, at);
        own.lineage = lineageAfter(&world, own.lineage, sides & 1, membranes[at].depth);
        sides >>= 1;
      }
      const uint outer = membranes[at].parent;
      const uint stays = kindOf(&world, outer) != DISSOLUTION;
      position +=
          stays + ((copiesBefore(&world, at) - copiesBefore(&world, outer + 1)) >> plans[outer].doublings);
      if (stays && own.depth == 0) withinParent = position;
      own.depth += stays;
      at = outer;
    }
    if (index != 0) own.parent = position - withinParent;
  }
  own.size = newSizeOf(&world, index);
  own.page += (plan->rule == NONE ? plan->charge : rules[plan->rule].charges[side]) - own.page % 3;
  own.first = firstStockOf(&world, index, copy);
  own.length = plan->lengths[side];
  nextMembranes[position] = own;
  if (reshaping != 0)
    descents[position] = (uint4)(index, divides ? 2 * plan->rule + side : NONE, own.parent, own.size);
}

// Fills the copies that a division further out has made.
__kernel void duplicate(WORLD_PARAMETERS, TARGET_PARAMETERS, uint newCount) {
  MAKE_WORLD;
  FOR_EACH_IN_GROUP(number, newCount) {
    const uint index = originOf(&world, number);
    const uint copy = number - copiesBefore(&world, index);
    const uint side = kindOf(&world, index) == DIVISION ? copy & 1 : 0;
    const uint from = firstStockOf(&world, index, side);
    const uint to = firstStockOf(&world, index, copy);
    for (uint i = LANE; from != to && i < plans[index].lengths[side]; i += LANE_COUNT) {
      nextObjects[to + i] = nextObjects[from + i];
      nextLows[to + i] = nextLows[from + i];
      if (facts.isWide) nextHighs[to + i] = nextHighs[from + i];
    }
  }
}

// `aspect` is 0 for the charge, 1 for the label, and 2 for a count.
__kernel void show(WORLD_PARAMETERS, __global float* field, uint aspect, uint object) {
  MAKE_WORLD;
  const uint index = get_global_id(0);
  if (index >= facts.count) return;
  const Membrane own = membranes[index];
  ulong value = aspect == 0 ? own.page % 3 : own.page / 3;
  if (aspect == 2) {
    const uint stock = search(objects, own.first, own.first + own.length, object);
    value = object == NONE ? plans[index].copies : (stock == NONE ? 0 : countAt(&world, stock));
  }
  field[index] = value;
}
