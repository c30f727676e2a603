// What the kernels share. The structs are those of records.h. Only whole numbers are used, and no result
// depends on the order of atomics, so every device gives the same bits.

#define NONE 0xffffffffu

#define EVOLUTION 0
#define SEND_IN 1
#define SEND_OUT 2
#define DISSOLUTION 3
#define DIVISION 4

typedef struct {
  uint parent, size, page, depth, first, length;  // A page is three times the label, plus the charge.
  ulong lineage;
} Membrane;

typedef struct {
  ulong copies;
  uint rule, stock, turn;  // The blocking rule, the stock that it takes from, and its place in the order.
  uint wasRefused;
  uint room;       // At most so many stocks come of its own.
  uint arrivals;   // At most so many more come from inside.
  uint doublings;  // The dividing membranes round it, itself included.
  uint charge;     // After evolution. Until then, whether any stock will evolve.
  uint lengths[2];
} Plan;

typedef struct {
  uint kind, object, made[2], charges[2], firstProduct,
      endProduct;  // An evolution's second charge says if it recharges.
} Rule;

typedef struct {
  ulong count;
  uint object, unused;
} Product;

// The slots of a page are indexed by object from `lowest` on or, if that is NONE, sorted by their keys.
typedef struct {
  uint firstSlot, slotCount, lowest, firstKey, firstSendIn, endSendIn;
} Page;

// A slot's top two bits say what becomes of a stock, and the rest is an object or an entry.
#define STAYS 0
#define RENAMED 1
#define VANISHES 2
#define LOOK_UP 3
#define FATE(slot) ((slot) >> 30)
#define PAYLOAD(slot) ((slot) & 0x3fffffff)

typedef struct {
  uint firstEvolution, firstBlocker, end, room;  // Into the lists.
} Entry;

typedef struct {
  uint isContested, skinRule, overflowAt, overflowObject;
  uint parentDividesAt, unused;  // The last step in which a membrane with children might.
  ulong totals[8];
} Status;

// The sums over the membranes before one: of new membranes, and of room for leaves, for parents and in
// inboxes.
#define NEW_MEMBRANES x
#define LEAF_ROOM y
#define PARENT_ROOM z
#define INBOX_ROOM w

typedef struct {
  uint count, alphabet, step, seedLow, seedHigh, isRandom, onlyElementary, isWide, run, blockLength,
      parentRoom, unused;
} Facts;

// Counts have a second word only once one has needed it. Only the stocks of parents, which come first, have a
// demand.
#define WORLD_PARAMETERS                                                                                \
  __global const Page *pages, __global const uint *numbers, __global const Entry *entries,              \
      __global const Rule *rules, __global const Product *products, __global const Membrane *membranes, \
      __global const uint *objects, __global const uint *lows, __global const uint *highs,              \
      __global uint *demands, __global Plan *plans, __global uint4 *places, __global ulong8 *blocks,    \
      __global Status *status, Facts facts

typedef struct {
  __global const Page* pages;
  __global const uint* numbers;  // Slots, keys and lists of rules.
  __global const Entry* entries;
  __global const Rule* rules;
  __global const Product* products;
  __global const Membrane* membranes;
  __global const uint* objects;
  __global const uint* lows;
  __global const uint* highs;
  __global uint* demands;
  __global Plan* plans;
  __global uint4* places;
  __global ulong8* blocks;
  __global Status* status;
  Facts facts;
} World;

#define MAKE_WORLD                                                                          \
  const World world = {pages, numbers, entries, rules,  products, membranes, objects, lows, \
                       highs, demands, plans,   places, blocks,   status,    facts}

// On a GPU a work-group shares one membrane. On a CPU a work-item takes a run of them by itself.
#if IN_GROUPS
#define LANE ((uint)get_local_id(0))
#define LANE_COUNT ((uint)get_local_size(0))
#define SYNC() barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
#define FOR_EACH_IN_GROUP(index, count) const uint index = get_group_id(0);
#define LANES_OR(pointer, bits) atomic_or(pointer, bits)
#define LANES_MIN(pointer, value) atomic_min(pointer, value)
#define LANES_ADD(pointer, value) atomic_add(pointer, value)
#else
#define LANE 0u
#define LANE_COUNT 1u
#define SYNC()
#define FOR_EACH_IN_GROUP(index, count) \
  for (uint index = get_global_id(0) * facts.run, end = min(index + facts.run, count); index < end; ++index)
#define LANES_OR(pointer, bits)  \
  ({                             \
    const uint was = *(pointer); \
    *(pointer) = was | (bits);   \
    was;                         \
  })
#define LANES_MIN(pointer, value) (*(pointer) = min(*(pointer), value))
#define LANES_ADD(pointer, value) \
  ({                              \
    const uint was = *(pointer);  \
    *(pointer) = was + (value);   \
    was;                          \
  })
#endif

INLINE ulong countAt(const World* world, uint stock) {
  return world->facts.isWide ? upsample(world->highs[stock], world->lows[stock]) : world->lows[stock];
}

// The index of a value among sorted ones, or NONE.
INLINE uint search(__global const uint* values, uint first, uint end, uint wanted) {
  while (first < end) {
    const uint middle = first + (end - first) / 2;
    const uint value = values[middle];
    if (value == wanted) return middle;
    first = value < wanted ? middle + 1 : first;
    end = value < wanted ? end : middle;
  }
  return NONE;
}

INLINE uint slotOf(const World* world, Page page, uint object) {
  uint index = object - page.lowest;
  if (page.lowest == NONE) index = search(world->numbers + page.firstKey, 0, page.slotCount, object);
  return index < page.slotCount ? world->numbers[page.firstSlot + index] : STAYS;
}

INLINE uint kindOf(const World* world, uint membrane) {
  const uint rule = world->plans[membrane].rule;
  return rule == NONE ? EVOLUTION : world->rules[rule].kind;
}

INLINE uint4 placeOf(const World* world, uint membrane) {
  return world->places[membrane] + convert_uint4(world->blocks[membrane / world->facts.blockLength].lo);
}

// Each copy of a membrane gets room for this many stocks.
INLINE uint roomOf(const World* world, __global const Plan* plan) {
  return min(plan->room + min(plan->arrivals, world->facts.alphabet) + 1, world->facts.alphabet);
}

// An inbox is a hash table that is at most half full, or else has a place for each object.
INLINE uint inboxRoomOf(const World* world, __global const Plan* plan) {
  return min(2 * min(plan->arrivals, world->facts.alphabet), world->facts.alphabet);
}

INLINE uint postOrderOf(uint index, __global const Membrane* membrane) {
  return index - membrane->depth + membrane->size - 1;
}
