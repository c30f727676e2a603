#include "lib/formats/trial_reading.h"

#include "core/support/errors.h"
#include "core/support/helper_program.h"
#include "core/support/platform.h"
#include "lib/formats/vtk_reading.h"

namespace rotorlab {
namespace {

void tryInAnotherProcess(const std::filesystem::path& file, const std::string& name, TrialReader reader) {
  // A pessimistic rate, since compressed data may unpack to a thousand times its size.
  constexpr std::uintmax_t bytesASecond = 100'000;
  std::error_code error;
  const std::uintmax_t bytes = std::filesystem::file_size(file, error);
  if (error) return;
  const std::filesystem::path program = helperProgram("rotorlab-check-file");
  const std::string seconds = std::to_string(5 + bytes / bytesASecond);
  if (programCrashes({program, std::to_string(static_cast<int>(reader)), seconds, file}))
    throw InputError(name, "cannot be read: it is damaged. Copy or export it again.");
}

}  // namespace

void requireSoundFile(const std::filesystem::path& file, TrialReader reader) {
  tryInAnotherProcess(file, file.string(), reader);
}

void requireSoundFile(const ReadableFile& file, TrialReader reader) {
  tryInAnotherProcess(file.path(), file.name(), reader);
}

}  // namespace rotorlab
