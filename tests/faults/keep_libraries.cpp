// Loaded ahead of the C library under the leak sanitizer. Drivers and MPI's modules then stay loaded, so that
// what they hold is still reachable at the end, and a suppression can name what they leak.

#include <dlfcn.h>

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): the header's name is a reserved one.
extern "C" int dlclose(void* /*library*/) noexcept {
  return 0;
}
