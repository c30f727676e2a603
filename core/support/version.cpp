#include "core/support/version.h"

namespace rotorlab {

std::string programVersion() {
  return ROTORLAB_VERSION;
}

}  // namespace rotorlab
