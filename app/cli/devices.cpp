#include <fmt/core.h>

#include "app/cli/commands.h"
#include "app/export/system_report.h"
#include "app/render/gl/gl_context.h"

namespace rotorlab {

void devicesCommand(const Options& /*options*/) {
  std::string openGl;
  try {
    const HeadlessContext context;
    openGl = describeOpenGl() + " (without a window)";
  } catch (const RunError& error) {
    openGl = error.what();
  }
  fmt::print("{}", systemReport(openGl));
}

}  // namespace rotorlab
