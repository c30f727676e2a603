// Selection. Going through all candidates in their order gives the same as this: each membrane asks for its
// first candidate, each stock keeps the earliest for which it has copies, and those refused ask for their
// next.

typedef struct {
  ulong key;  // The turn and the rule of the first candidate; all ones for none.
  ulong copies;
  uint stock;
  uint room;
} Survey;

INLINE Survey joined(Survey first, Survey second) {
  const Survey both = {min(first.key, second.key), add_sat(first.copies, second.copies),
                       first.key <= second.key ? first.stock : second.stock,
                       add_sat(first.room, second.room)};
  return both;
}

INLINE void consider(Survey* survey, ulong key, ulong least, uint stock) {
  if (key < least || key >= survey->key) return;
  survey->key = key;
  survey->stock = stock;
}

INLINE bool evolves(const World* world, uint slot) {
  if (FATE(slot) != LOOK_UP) return FATE(slot) != STAYS;
  return world->entries[PAYLOAD(slot)].firstBlocker > world->entries[PAYLOAD(slot)].firstEvolution;
}

INLINE void surveyBlockers(const World* world, Survey* survey, uint index, Membrane own, uint stock,
                           Entry entry, ulong least) {
  const bool isSwept = entry.firstBlocker > entry.firstEvolution;
  const ulong sweep = isSwept ? upsample(turnOf(world, own.lineage, FOR_SWEEP, world->objects[stock]),
                                         world->numbers[entry.firstEvolution])
                              : ULONG_MAX;
  for (uint i = entry.firstBlocker; i < entry.end; ++i) {
    const uint rule = world->numbers[i];
    const uint kind = world->rules[rule].kind;
    if ((index == 0 && kind != SEND_OUT) || (kind == DIVISION && own.size > 1 && world->facts.onlyElementary))
      continue;
    const ulong key = upsample(turnOf(world, own.lineage, FOR_CANDIDATE, rule), rule);
    if (key < sweep) consider(survey, key, least, stock);
  }
}

// A child comes before its parent, so on equal turns it is before the parent's sweep.
INLINE void surveySendIn(const World* world, Survey* survey, Membrane own, uint rule, ulong least) {
  __global const Membrane* parent = world->membranes + own.parent;
  const uint object = world->rules[rule].object;
  const uint stock = search(world->objects, parent->first, parent->first + parent->length, object);
  if (stock == NONE) return;
  const uint turn = turnOf(world, own.lineage, FOR_CANDIDATE, rule);
  if (turn > 0 && evolves(world, slotOf(world, world->pages[parent->page], object)) &&
      turn > turnOf(world, parent->lineage, FOR_SWEEP, object))
    return;
  consider(survey, upsample(turn, rule), least, stock);
}

// Passes over stocks that no blocking rule wants, in a loop that a CPU runs several times as fast.
INLINE uint skipPlainStocks(const World* world, Page page, uint stock, uint end, Survey* survey,
                            bool* anyEvolves) {
  if (world->facts.isWide || page.lowest == NONE) return stock;
  __global const uint* slots = world->numbers + page.firstSlot;
  uint fates = 0;
  uint vanishing = 0;
  ulong copies = 0;
  size_t at = stock;
  for (; at < end; ++at) {
    const uint index = world->objects[at] - page.lowest;
    const uint slot = index < page.slotCount ? slots[index] : STAYS;
    if (FATE(slot) == LOOK_UP) break;
    fates |= slot;
    vanishing += slot >> 31;
    copies += world->lows[at];
  }
  survey->room += at - stock - vanishing;
  survey->copies += copies;
  *anyEvolves |= fates != STAYS;
  return at;
}

INLINE void proposeFor(const World* world, uint index, uint isAgain, __local Survey* surveys) {
  __global Plan* plan = world->plans + index;
  if (isAgain && !plan->wasRefused) {
    if (LANE == 0) plan->arrivals = 0;
    return;
  }
  const ulong least = isAgain ? upsample(plan->turn, plan->rule) + 1 : 0;
  const Membrane own = world->membranes[index];
  const Page page = world->pages[own.page];
  Survey survey = {ULONG_MAX, 0, NONE, 0};
  bool anyEvolves = false;
  for (uint stock = own.first + LANE; stock < own.first + own.length; stock += LANE_COUNT) {
    if (!IN_GROUPS) stock = skipPlainStocks(world, page, stock, own.first + own.length, &survey, &anyEvolves);
    if (stock == own.first + own.length) break;
    const uint slot = slotOf(world, page, world->objects[stock]);
    const ulong count = countAt(world, stock);
    survey.copies = survey.copies + count < count ? ULONG_MAX : survey.copies + count;
    if (FATE(slot) != LOOK_UP) {
      survey.room += FATE(slot) != VANISHES;
      anyEvolves |= slot != STAYS;
      continue;
    }
    const Entry entry = world->entries[PAYLOAD(slot)];
    survey.room = min(survey.room + entry.room, world->facts.alphabet);
    anyEvolves |= entry.firstBlocker > entry.firstEvolution;
    surveyBlockers(world, &survey, index, own, stock, entry, least);
  }
  for (uint i = page.firstSendIn + LANE; index != 0 && i < page.endSendIn; i += LANE_COUNT)
    surveySendIn(world, &survey, own, world->numbers[i], least);
  survey.room = min(survey.room, world->facts.alphabet);
#if IN_GROUPS
  __local uint* flag = (__local uint*)(surveys + LANE_COUNT);
  surveys[LANE] = survey;
  if (LANE == 0) *flag = 0;
  SYNC();
  if (anyEvolves) atomic_or(flag, 1);
  for (uint reach = LANE_COUNT / 2; reach > 0; reach /= 2) {
    if (LANE < reach) surveys[LANE] = joined(surveys[LANE], surveys[LANE + reach]);
    SYNC();
  }
  if (LANE != 0) return;
  survey = surveys[0];
  anyEvolves = *flag;
#endif
  const Plan made = {survey.copies,
                     (uint)survey.key,
                     survey.stock,
                     survey.key >> 32,
                     0,
                     min(survey.room, world->facts.alphabet),
                     0,
                     0,
                     anyEvolves,
                     {0, 0}};
  *plan = made;
  // No other membrane competes for the objects of a leaf.
  const bool isShared = made.rule != NONE && (own.size > 1 || made.stock - own.first >= own.length);
  if (isShared && atomic_inc(world->demands + made.stock) == countAt(world, made.stock))
    atomic_or(&world->status->isContested, 1);
}

__kernel void propose(WORLD_PARAMETERS, uint isAgain, __local Survey* surveys) {
  MAKE_WORLD;
  FOR_EACH_IN_GROUP(index, facts.count) proposeFor(&world, index, isAgain, surveys);
}

INLINE ulong claimOf(const World* world, uint index) {
  return upsample(world->plans[index].turn, postOrderOf(index, world->membranes + index));
}

// The earliest claim that a stock cannot serve is found bit by bit, and it and all later ones are refused.
INLINE void arbitrateFor(const World* world, uint index, __local uint* tally) {
  const Membrane own = world->membranes[index];
  for (uint stock = own.first; own.size > 1 && stock < own.first + own.length; ++stock) {
    const ulong count = countAt(world, stock);
    if (world->demands[stock] <= count) continue;
    ulong firstRefused = 0;
    for (int bit = world->facts.isRandom ? 63 : 31; bit >= 0; --bit) {
      if (bit < 32 && (1u << bit) > world->facts.count) continue;
      const ulong trial = firstRefused | 1ul << bit;
      uint earlier = 0;
      for (uint other = index + LANE; other < index + own.size; other += LANE_COUNT)
        earlier += world->plans[other].stock == stock && claimOf(world, other) < trial;
      if (LANE == 0) *tally = 0;
      SYNC();
      LANES_ADD(tally, earlier);
      SYNC();
      if (*tally <= count) firstRefused = trial;
      SYNC();
    }
    for (uint other = index + LANE; other < index + own.size; other += LANE_COUNT) {
      if (world->plans[other].stock == stock && claimOf(world, other) >= firstRefused)
        world->plans[other].wasRefused = 1;
    }
    if (LANE == 0) world->demands[stock] = count;
  }
}

__kernel void arbitrate(WORLD_PARAMETERS) {
  __local uint tally;
  MAKE_WORLD;
  FOR_EACH_IN_GROUP(index, facts.count) arbitrateFor(&world, index, &tally);
}
