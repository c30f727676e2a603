#include "core/support/platform.h"

#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstdlib>

namespace rotorlab {
namespace {

std::atomic<bool> interruptSeen = false;

void noteInterrupt(int signal) {
  interruptSeen = true;
  std::signal(signal, SIG_DFL);  // A second one ends the program at once.
}

}  // namespace

std::optional<std::string> environmentVariable(const char* name) {
  const char* value = std::getenv(name);  // NOLINT(concurrency-mt-unsafe): nothing here sets variables.
  if (value == nullptr || *value == '\0') return std::nullopt;
  return value;
}

std::filesystem::path cacheFolder() {
  if (const auto cache = environmentVariable("XDG_CACHE_HOME")) return *cache + "/rotorlab";
  if (const auto home = environmentVariable("HOME")) return *home + "/.cache/rotorlab";
  return {};
}

std::size_t physicalMemoryBytes() {
  return static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES)) * static_cast<std::size_t>(sysconf(_SC_PAGE_SIZE));
}

bool hasDisplay() {
  return environmentVariable("DISPLAY") || environmentVariable("WAYLAND_DISPLAY");
}

bool standardErrorIsTerminal() {
  return isatty(STDERR_FILENO) != 0;
}

void catchInterrupts() {
  std::signal(SIGINT, noteInterrupt);
  std::signal(SIGTERM, noteInterrupt);
}

bool interrupted() {
  return interruptSeen;
}

}  // namespace rotorlab
