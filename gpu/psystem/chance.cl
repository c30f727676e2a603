// As core/psystem/system/chance.cpp.

#define FOR_CANDIDATE 0u
#define FOR_SWEEP 1u
#define FOR_SPREAD 2u
#define FOR_LINEAGE 3u
#define MOST_BUNDLES 4096ul

INLINE uint4 draw(const World* world, ulong lineage, uint purpose, uint number) {
  return philox((uint4)((uint)lineage, (uint)(lineage >> 32), world->facts.step, purpose << 30 | number),
                (uint2)(world->facts.seedLow, world->facts.seedHigh));
}

INLINE uint turnOf(const World* world, ulong lineage, uint purpose, uint number) {
  return world->facts.isRandom ? draw(world, lineage, purpose, number).x : 0;
}

INLINE ulong lineageAfter(const World* world, ulong lineage, uint side, uint depthOfDivider) {
  const uint4 words = draw(world, lineage, FOR_LINEAGE, 2 * depthOfDivider + side);
  return upsample(words.y, words.x);
}
