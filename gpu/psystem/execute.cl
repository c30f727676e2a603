// Execution. A membrane's new stocks have to come out sorted and merged, for an alphabet of any size. So
// their objects are first marked in a bitmap, one window of the alphabet at a time, and the count of the bits
// before an object is then its place.

#define TARGET_PARAMETERS                                                                \
  __global Membrane *nextMembranes, __global uint *nextObjects, __global uint *nextLows, \
      __global uint *nextHighs, __global uint *inboxKeys, __global uint *inboxLows,      \
      __global uint *inboxHighs

// What is done with a product.
#define MARK 0
#define PLACE 1
#define POST 2

// After the bitmap and its ranks, in local memory.
#define HAS_REPEATS 0
#define NEXT_WINDOW 1
#define RECHARGING 2
#define LANE_SUMS 3

typedef struct {
  __global uint* objects;
  __global uint* lows;
  __global uint* highs;
  __global uint* inboxKeys;  // An object plus one; 0 is free.
  __global uint* inboxLows;
  __global uint* inboxHighs;
  __local uint* bits;
  __local uint* ranks;
  __local uint* notes;
  uint membrane;
  uint inbox, inboxRoom;
  uint window, windowLength;
  uint sides;
  uint2 cursors;   // Where each daughter's stocks of this window begin.
  uint2 inserted;  // A daughter's own product, if no other is like it. The objects after it move up.
  bool adds;
} Sink;

static void noteOverflow(__global Status* status, uint membrane, uint object) {
  if (atomic_cmpxchg(&status->overflowAt, 0, membrane + 1) == 0) status->overflowObject = object;
}

// Adds 64 bits with 32-bit atomics: the work-item that overflows the low word adds the carry.
#define ADD_COUNT(add, lowWord, highWord)                                                   \
  {                                                                                         \
    const uint low = (uint)count;                                                           \
    const ulong high = (count >> 32) + (add(lowWord, low) > ~low);                          \
    if (high != 0 && (!world->facts.isWide || add(highWord, (uint)high) + high > UINT_MAX)) \
      noteOverflow(world->status, sink->membrane, object);                                  \
  }

INLINE void post(const World* world, const Sink* sink, uint object, ulong count) {
  uint slot =
      sink->inboxRoom == world->facts.alphabet ? object : mul_hi(object * 0x9E3779B1u, sink->inboxRoom);
  for (uint key;
       (key = atomic_cmpxchg(sink->inboxKeys + sink->inbox + slot, 0, object + 1)) != 0 && key != object + 1;)
    slot = slot + 1 == sink->inboxRoom ? 0 : slot + 1;
  ADD_COUNT(atomic_add, sink->inboxLows + sink->inbox + slot, sink->inboxHighs + sink->inbox + slot)
}

INLINE uint rankOf(const Sink* sink, uint object) {
  const uint bit = object - sink->window;
  return sink->ranks[bit / 32] + popcount(sink->bits[bit / 32] & ((1u << bit % 32) - 1));
}

INLINE void store(const World* world, const Sink* sink, uint at, uint object, ulong count, bool adds) {
  if (adds) {
    ADD_COUNT(LANES_ADD, sink->lows + at, sink->highs + at)
    return;
  }
  sink->objects[at] = object;
  sink->lows[at] = (uint)count;
  if (world->facts.isWide) {
    sink->highs[at] = count >> 32;
  } else if (count >> 32 != 0) {
    noteOverflow(world->status, sink->membrane, object);
  }
}

INLINE void place(const World* world, const Sink* sink, uint object, ulong count, bool adds) {
  const uint rank = rankOf(sink, object);
  store(world, sink, sink->cursors.x + rank + (object > sink->inserted.x), object, count, adds);
  if (sink->sides == 2)
    store(world, sink, sink->cursors.y + rank + (object > sink->inserted.y), object, count, adds);
}

INLINE void accept(const World* world, const Sink* sink, int mode, uint object, ulong count) {
  const uint bit = object - sink->window;
  if (mode == POST) {
    post(world, sink, object, count);
  } else if (bit >= sink->windowLength) {
    if (mode == MARK && object > sink->window) LANES_MIN(sink->notes + NEXT_WINDOW, object);
  } else if (mode == MARK) {
    if (LANES_OR(sink->bits + bit / 32, 1u << bit % 32) >> bit % 32 & 1)
      LANES_OR(sink->notes + HAS_REPEATS, 1);
  } else {
    place(world, sink, object, count, sink->adds);
  }
}

INLINE void applyEvolution(const World* world, const Sink* sink, int mode, uint index, ulong times) {
  __global const Rule* rule = world->rules + index;
  if (mode == MARK && rule->charges[1]) LANES_MIN(sink->notes + RECHARGING, index);
  for (uint i = rule->firstProduct; i < rule->endProduct; ++i) {
    const Product product = world->products[i];
    if (mode != MARK && mul_hi(product.count, times) != 0)
      noteOverflow(world->status, sink->membrane, product.object);
    accept(world, sink, mode, product.object, product.count * times);
  }
}

// Passes on what becomes of each stock of a membrane, less the copies that blocking rules have taken.
INLINE void evolve(const World* world, const Sink* sink, int mode, Membrane own, uint ownStock) {
  const Page page = world->pages[own.page];
  for (uint stock = own.first + LANE; stock < own.first + own.length; stock += LANE_COUNT) {
    const uint object = world->objects[stock];
    const uint slot = slotOf(world, page, object);
    const ulong count = countAt(world, stock) - (own.size > 1 ? world->demands[stock] : stock == ownStock);
    if (count == 0 || FATE(slot) == VANISHES) continue;
    if (FATE(slot) != LOOK_UP) {
      accept(world, sink, mode, slot == STAYS ? object : PAYLOAD(slot), count);
      continue;
    }
    const Entry entry = world->entries[PAYLOAD(slot)];
    const uint choices = entry.firstBlocker - entry.firstEvolution;
    if (choices == 0) {
      accept(world, sink, mode, object, count);
    } else if (choices == 1 || !world->facts.isRandom) {
      applyEvolution(world, sink, mode, world->numbers[entry.firstEvolution], count);
    } else {
      const uint2 key = draw(world, own.lineage, FOR_SPREAD, object).xy;
      const uint bundles = min(count, MOST_BUNDLES);
      const ulong each = count / bundles;
      for (uint bundle = 0; bundle < bundles; ++bundle) {
        const uint choice = mul_hi(philox((uint4)(bundle, 0, 0, 0), key).x, choices);
        applyEvolution(world, sink, mode, world->numbers[entry.firstEvolution + choice],
                       each + (bundle < count - each * bundles));
      }
    }
  }
}

INLINE void openInbox(const World* world, Sink* sink, uint membrane) {
  sink->membrane = membrane;
  sink->inboxRoom = inboxRoomOf(world, world->plans + membrane);
  sink->inbox = placeOf(world, membrane).INBOX_ROOM;
}

// What is sent out is posted by a work-item for each membrane; what a dissolution frees, by a work-group.
__kernel void sendOut(WORLD_PARAMETERS, TARGET_PARAMETERS) {
  MAKE_WORLD;
  const uint index = get_global_id(0);
  if (index == 0 || index >= facts.count) return;
  const uint kind = kindOf(&world, index);
  if ((kind != SEND_OUT && kind != DISSOLUTION) || rules[plans[index].rule].made[0] == NONE) return;
  Sink sink = {0, 0, 0, inboxKeys, inboxLows, inboxHighs};
  openInbox(&world, &sink, destinationOf(&world, index));
  post(&world, &sink, rules[plans[index].rule].made[0], 1);
}

INLINE void gather(const World* world, const Sink* sink, int mode, Membrane own, uint ownStock) {
  evolve(world, sink, mode, own, ownStock);
  for (uint slot = sink->inbox + LANE; slot < sink->inbox + sink->inboxRoom; slot += LANE_COUNT) {
    if (sink->inboxKeys[slot] != 0)
      accept(world, sink, mode, sink->inboxKeys[slot] - 1,
             upsample(sink->inboxHighs[slot], sink->inboxLows[slot]));
  }
}

__kernel void dissolve(WORLD_PARAMETERS, TARGET_PARAMETERS) {
  MAKE_WORLD;
  FOR_EACH_IN_GROUP(index, facts.count) {
    if (kindOf(&world, index) == DISSOLUTION) {
      Sink sink = {0, 0, 0, inboxKeys, inboxLows, inboxHighs};
      openInbox(&world, &sink, destinationOf(&world, index));
      evolve(&world, &sink, POST, membranes[index], plans[index].stock);
    }
  }
}

// Fills in the ranks, and returns how many bits there are.
INLINE uint rankBits(const Sink* sink, uint words) {
  const uint each = (words + LANE_COUNT - 1) / LANE_COUNT;
  const uint end = min((LANE + 1) * each, words);
  uint before = 0;
#if IN_GROUPS
  __local uint* sums = sink->notes + LANE_SUMS;
  uint own = 0;
  for (uint word = LANE * each; word < end; ++word) own += popcount(sink->bits[word]);
  sums[LANE] = own;
  SYNC();
  uint total = 0;
  for (uint lane = 0; lane * each < words; ++lane) {
    total += sums[lane];
    before = lane < LANE ? total : before;
  }
#endif
  for (uint word = LANE * each; word < end; ++word) {
    sink->ranks[word] = before;
    before += popcount(sink->bits[word]);
  }
#if IN_GROUPS
  SYNC();
  return total;
#else
  return before;
#endif
}

INLINE bool isInWindow(const Sink* sink, uint object) {
  return object != NONE && object - sink->window < sink->windowLength;
}

INLINE uint insertionOf(const Sink* sink, uint made) {
  const uint bit = made - sink->window;
  return isInWindow(sink, made) && !(sink->bits[bit / 32] >> bit % 32 & 1) ? made : NONE;
}

INLINE uint firstStockOf(const World* world, uint index, uint copy) {
  const uint4 place = placeOf(world, index);
  return (world->membranes[index].size > 1 ? place.PARENT_ROOM : world->facts.parentRoom + place.LEAF_ROOM) +
         copy * roomOf(world, world->plans + index);
}

// Copies sorted stocks, with one more object in its place, and returns their number.
INLINE uint withOneMore(const World* world, const Sink* sink, uint from, uint to, uint length, uint made) {
  uint before = length;
  for (uint low = 0; low < before;) {
    const uint middle = (low + before) / 2;
    const bool isEarlier = sink->objects[from + middle] < made;
    low = isEarlier ? middle + 1 : low;
    before = isEarlier ? before : middle;
  }
  const uint isNew = made != NONE && (before == length || sink->objects[from + before] != made);
  for (int array = 0; array < 2; ++array) {
    __global uint* values = array == 0 ? sink->objects : sink->lows;
    // From the end, since the two may overlap.
    uint left = from == to && !isNew ? before : length;
    for (; left >= before + 8; left -= 8)
      vstore8(vload8(0, values + from + left - 8), 0, values + to + isNew + left - 8);
    for (; left > before; --left) values[to + isNew + left - 1] = values[from + left - 1];
    for (size_t i = 0; from != to && i < before; ++i) values[to + i] = values[from + i];
  }
  if (made != NONE) store(world, sink, to + before, made, 1, !isNew);
  return length + isNew;
}

// A leaf's stocks often stay, vanish or are renamed without changing their order. One work-item then needs no
// bitmap. This gives up at the first stock of another kind.
INLINE bool rewriteInOrder(const World* world, const Sink* sink, Membrane own, __global Plan* plan,
                           uint2 made, uint2 firsts) {
  const Page page = world->pages[own.page];
  if (world->facts.isWide || own.size > 1 || page.lowest == NONE) return false;
  __global const uint* slots = world->numbers + page.firstSlot;
  const size_t taken = plan->stock;
  size_t next = firsts.x;
  int last = -1;
  for (size_t stock = own.first, end = stock + own.length; stock < end; ++stock) {
    const uint object = world->objects[stock];
    const uint count = world->lows[stock] - (stock == taken);
    const uint slot = object - page.lowest < page.slotCount ? slots[object - page.lowest] : STAYS;
    int product = PAYLOAD(slot);
    if (FATE(slot) != RENAMED) {
      if (count == 0 || FATE(slot) == VANISHES) continue;
      if (evolves(world, slot)) return false;
      product = object;
    }
    if (product <= last) return false;
    sink->objects[next] = last = product;
    sink->lows[next++] = count;
  }
  if (sink->sides == 2)
    plan->lengths[1] = withOneMore(world, sink, firsts.x, firsts.y, next - firsts.x, made.y);
  plan->lengths[0] = withOneMore(world, sink, firsts.x, firsts.x, next - firsts.x, made.x);
  plan->charge = own.page % 3;
  return true;
}

INLINE void rewriteFor(const World* world, Sink* sink, uint index, uint words) {
  const uint kind = kindOf(world, index);
  if (kind == DISSOLUTION) return;
  __global Plan* plan = world->plans + index;
  const Membrane own = world->membranes[index];
  const uint ownStock = plan->stock;
  const uint2 made =
      kind == SEND_IN || kind == DIVISION ? vload2(0, world->rules[plan->rule].made) : (uint2)(NONE);
  const uint2 firsts = (uint2)(firstStockOf(world, index, 0), firstStockOf(world, index, 1));
  openInbox(world, sink, index);
  sink->sides = kind == DIVISION ? 2 : 1;
  if (!IN_GROUPS && rewriteInOrder(world, sink, own, plan, made, firsts)) return;
  sink->cursors = firsts;
  if (LANE == 0) sink->notes[RECHARGING] = NONE;
  for (sink->window = 0; sink->window != NONE;) {
    for (uint word = LANE; word < words; word += LANE_COUNT) sink->bits[word] = 0;
    if (LANE == 0) {
      const uint end = sink->window + sink->windowLength;
      sink->notes[HAS_REPEATS] = 0;
      sink->notes[NEXT_WINDOW] = min(made.x >= end ? made.x : NONE, made.y >= end ? made.y : NONE);
    }
    SYNC();
    gather(world, sink, MARK, own, ownStock);
    SYNC();
    const uint distinct = rankBits(sink, words);
    const uint nextWindow = sink->notes[NEXT_WINDOW];
    sink->adds = sink->notes[HAS_REPEATS];
    sink->inserted = (uint2)(insertionOf(sink, made.x), insertionOf(sink, made.y));
    for (uint word = LANE; sink->adds && word < words; word += LANE_COUNT) {
      for (uint left = sink->bits[word]; left != 0; left &= left - 1)
        place(world, sink, sink->window + 32 * word + 31 - clz(left & -left), 0, false);
    }
    SYNC();
    gather(world, sink, PLACE, own, ownStock);
    SYNC();
    if (LANE == 0 && isInWindow(sink, made.x))
      store(world, sink, sink->cursors.x + rankOf(sink, made.x), made.x, 1, sink->inserted.x == NONE);
    if (LANE == 0 && isInWindow(sink, made.y))
      store(world, sink, sink->cursors.y + rankOf(sink, made.y), made.y, 1, sink->inserted.y == NONE);
    sink->cursors += distinct + (uint2)(sink->inserted.x != NONE, sink->inserted.y != NONE);
    sink->window = nextWindow;
    if (nextWindow != NONE) SYNC();
  }
  if (LANE != 0) return;
  vstore2(sink->cursors - firsts, 0, plan->lengths);
  plan->charge =
      sink->notes[RECHARGING] == NONE ? own.page % 3 : world->rules[sink->notes[RECHARGING]].charges[0];
}

// Writes the stocks of a membrane, or of its two daughters.
__kernel void rewrite(WORLD_PARAMETERS, TARGET_PARAMETERS, uint words, __local uint* scratch) {
  MAKE_WORLD;
  Sink sink = {nextObjects, nextLows, nextHighs,       inboxKeys,          inboxLows,
               inboxHighs,  scratch,  scratch + words, scratch + 2 * words};
  sink.windowLength = 32 * words;
  FOR_EACH_IN_GROUP(index, facts.count) rewriteFor(&world, &sink, index, words);
}
