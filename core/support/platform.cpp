#include "core/support/platform.h"

#include "core/support/embedding.h"
#include "core/support/text.h"

#include <fcntl.h>
#include <omp.h>
#include <pthread.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <csignal>
#include <cstdlib>
#include <future>

namespace rotorlab {
namespace {

std::atomic<bool> interruptSeen = false;

void noteInterrupt(int signal) {
  interruptSeen = true;
  // A second signal ends the program at once. A closing terminal, though, hangs up more than once.
  if (signal != SIGHUP) std::signal(signal, SIG_DFL);
}

/// Whether it was started by nohup. This is read before a driver's compiler installs handlers of its own.
const bool ignoresHangUps = []() noexcept {
  struct sigaction action{};
  return sigaction(SIGHUP, nullptr, &action) == 0 && action.sa_handler == SIG_IGN;
}();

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

std::size_t peakMemoryBytes() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return static_cast<std::size_t>(usage.ru_maxrss) * 1024;
}

ThreadLimit::ThreadLimit(int threads) : before_(omp_get_max_threads()) {
  if (threads > 0) omp_set_num_threads(threads);
}

ThreadLimit::~ThreadLimit() {
  omp_set_num_threads(before_);
}

std::size_t launchedRanks() {
  double ranks = 1;
  for (const char* name : {"PMI_SIZE", "OMPI_COMM_WORLD_SIZE"})
    ranks = std::max(ranks, parseNumber(environmentVariable(name).value_or("1")).value_or(1));
  return static_cast<std::size_t>(ranks);
}

bool hasDisplay() {
  return environmentVariable("DISPLAY") || environmentVariable("WAYLAND_DISPLAY");
}

bool standardErrorIsTerminal() {
  return isatty(STDERR_FILENO) != 0;
}

std::filesystem::path programFolder() {
  std::error_code ignored;
  return std::filesystem::read_symlink("/proc/self/exe", ignored).parent_path();
}

bool programCrashes(std::vector<std::string> command) {
  std::vector<char*> arguments(command.size() + 1);
  std::ranges::transform(command, arguments.begin(), [](std::string& word) { return word.data(); });
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (const int stream : {STDOUT_FILENO, STDERR_FILENO})
    posix_spawn_file_actions_addopen(&actions, stream, "/dev/null", O_WRONLY, 0);
  pid_t child = 0;
  const int error = posix_spawn(&child, command.at(0).c_str(), &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  int status = 0;
  while (error == 0 && waitpid(child, &status, 0) < 0 && errno == EINTR) {
  }
  return WIFSIGNALED(status) && WTERMSIG(status) != SIGINT && WTERMSIG(status) != SIGTERM;
}

void dieQuietlyAfter(unsigned seconds) {
  const rlimit noCoreDump{};
  setrlimit(RLIMIT_CORE, &noCoreDump);
  std::signal(SIGALRM, SIG_DFL);
  alarm(seconds);
}

void runWithStack(std::size_t bytes, const std::function<void()>& work) {
  std::packaged_task<void()> task(work);
  const auto start = [](void* argument) -> void* {
    (*static_cast<std::packaged_task<void()>*>(argument))();
    return nullptr;
  };
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, bytes);
  pthread_t thread{};
  const int error = pthread_create(&thread, &attributes, start, &task);
  pthread_attr_destroy(&attributes);
  if (error != 0) throw std::bad_alloc();
  pthread_join(thread, nullptr);
  task.get_future().get();
}

void catchInterrupts() {
  std::signal(SIGINT, noteInterrupt);
  std::signal(SIGTERM, noteInterrupt);
  std::signal(SIGHUP, ignoresHangUps ? SIG_IGN : noteInterrupt);
  std::signal(SIGPIPE, SIG_IGN);  // The run matters more than whoever was reading its progress.
  std::signal(SIGXFSZ, SIG_IGN);  // A write past a quota then fails, and is reported.
}

bool interrupted() {
  return interruptSeen;
}

void setInterrupted(bool isInterrupted) {
  interruptSeen = isInterrupted;
}

}  // namespace rotorlab
