// rotorlab-check-device NUMBER tries a kernel on an OpenCL device. Rotorlab starts it, and looks only at
// whether a signal killed it. See device_trial.h.
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <string>

#include "core/support/platform.h"
#include "gpu/runtime/device_trial.h"

int main(int count, char** arguments) {
  using namespace rotorlab;
  constexpr unsigned patience = 60;
  if (count != 2) {
    std::fputs("Rotorlab uses this program to try a device before it uses it. Run rotorlab instead.\n",
               stderr);
    return 2;
  }
  dieQuietlyAfter(patience);
  try {
    runTrial(listDevices().at(std::stoul(arguments[1])));
  } catch (const std::exception& error) {
    std::fputs(error.what(), stderr);
    std::abort();
  }
  // A driver that crashes as it unloads has still done its work.
  std::_Exit(0);
}
