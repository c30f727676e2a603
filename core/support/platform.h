#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

// Everything in `core` that depends on the operating system.
namespace rotorlab {

/// Empty if the variable is unset or has no text.
std::optional<std::string> environmentVariable(const char* name);

/// Rotorlab's cache folder. Empty if the user has no home folder.
std::filesystem::path cacheFolder();

std::size_t physicalMemoryBytes();
/// The most memory that this process has held at once.
std::size_t peakMemoryBytes();

/// While this object lives, host solvers called from this thread use `threads` threads. 0 sets no limit.
class ThreadLimit {
 public:
  explicit ThreadLimit(int threads);
  ThreadLimit(const ThreadLimit&) = delete;
  ThreadLimit& operator=(const ThreadLimit&) = delete;
  ~ThreadLimit();

 private:
  int before_;
};

/// How many ranks an MPI launcher says that it has started; 1 without a launcher.
std::size_t launchedRanks();

bool hasDisplay();
bool standardErrorIsTerminal();

/// The folder that holds the running program.
std::filesystem::path programFolder();

/// Runs a program, given by its path and arguments, with its output discarded. True if a signal killed it,
/// other than the user's request to stop.
bool programCrashes(std::vector<std::string> command);

/// Kills this process with a signal when the time is up. Neither that nor a crash leaves a core dump.
void dieQuietlyAfter(unsigned seconds);

/// Does deeply recursive work on a stack of the given size, and passes on what it throws. Memory is used only
/// as the stack fills. Throws std::bad_alloc if the system refuses the size.
void runWithStack(std::size_t bytes, const std::function<void()>& work);

/// Makes Ctrl-C, termination and a closed terminal set a flag that long loops poll, so that they can clean
/// up.
void catchInterrupts();
bool interrupted();

}  // namespace rotorlab
