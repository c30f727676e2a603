// As core/support/philox.h.

static uint4 philox(uint4 counter, uint2 key) {
  for (int round = 0; round < 10; ++round) {
    const ulong p = 0xD2511F53ul * counter.x;
    const ulong q = 0xCD9E8D57ul * counter.z;
    counter =
        (uint4)((uint)(q >> 32) ^ counter.y ^ key.x, (uint)q, (uint)(p >> 32) ^ counter.w ^ key.y, (uint)p);
    key += (uint2)(0x9E3779B9u, 0xBB67AE85u);
  }
  return counter;
}
