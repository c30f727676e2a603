#include "core/support/helper_program.h"

#include "core/support/embedding.h"
#include "core/support/platform.h"

namespace rotorlab {
namespace {

std::filesystem::path& chosenHelperFolder() {
  static std::filesystem::path folder;
  return folder;
}

}  // namespace

std::filesystem::path helperProgram(const std::string& name) {
  if (!chosenHelperFolder().empty()) return chosenHelperFolder() / name;
  std::error_code error;
  const std::filesystem::path beside = programFolder() / name;
  return std::filesystem::exists(beside, error) ? beside : programFolder() / "../libexec/rotorlab" / name;
}

void useHelperFolder(const std::filesystem::path& folder) {
  chosenHelperFolder() = folder;
}

}  // namespace rotorlab
