#include "app/cli/common/console_progress.h"

#include <fmt/core.h>
#include <set>
#include <utility>

#include "core/support/platform.h"
#include "core/support/stopwatch.h"

namespace rotorlab {

namespace {

class ConsoleObserver final : public RunObserver {
 public:
  enum class Progress : std::uint8_t { None, Line, Percentages };

  explicit ConsoleObserver(Progress form) : form_(form) {}
  ConsoleObserver(const ConsoleObserver&) = delete;
  ConsoleObserver& operator=(const ConsoleObserver&) = delete;
  ~ConsoleObserver() override { clearLine(); }

  void notice(const std::string& text) override {
    // The two sides of a comparison have most of their notices in common.
    if (!told_.insert(text).second) return;
    told_.insert(inTheCopy + text);
    clearLine();
    tell(text);
  }

  void progress(const Run& run, Tick end) override {
    if (std::exchange(side_, run.experiment().side) != run.experiment().side) {
      catchInterrupts();
      sinceStart_.restart();
      sinceShown_.restart();
    }
    const bool onTerminal = standardErrorIsTerminal();
    const double interval = onTerminal || form_ == Progress::Percentages ? 0.25 : 5;
    if (run.tick() == end || run.isOver()) {
      clearLine();
      return;
    }
    if (form_ == Progress::None || sinceShown_.seconds() < interval || run.tick() == 0) return;
    sinceShown_.restart();
    const double share = static_cast<double>(run.tick()) / static_cast<double>(end);
    if (form_ == Progress::Percentages) {
      fmt::print("{:.0f}\n", 100 * share);
      std::fflush(stdout);
      return;
    }
    clearLine();
    // A run that settles ends before its limit, at a time that cannot be foreseen.
    const std::string rest = run.experiment().description().settles
                                 ? ""
                                 : fmt::format(" ({:.0f} %), about {:.0f} s left", 100 * share,
                                               sinceStart_.seconds() * (1 - share) / share);
    printProgress(fmt::format("{:.0f} of {}{} {}{}{}", run.time(), rest.empty() ? "at most " : "",
                              run.clock().timeAt(end), run.clock().unit, rest, onTerminal ? "" : "\n"));
    lineIsOpen_ = onTerminal;
  }

 private:
  void clearLine() {
    if (lineIsOpen_) std::fputs("\r\033[K", stderr);
    lineIsOpen_ = false;
  }

  Progress form_;
  std::set<std::string> told_;
  Side side_ = Side::Neither;  ///< Of the run that is being timed.
  bool lineIsOpen_ = false;
  Stopwatch sinceStart_;
  Stopwatch sinceShown_;
};

}  // namespace

std::shared_ptr<RunObserver> consoleProgress(const Options& options) {
  using enum ConsoleObserver::Progress;
  return std::make_shared<ConsoleObserver>(options.percentages ? Percentages : Line);
}

ProgressListener setUpProgressOnConsole() {
  return ProgressListener(
      [sinceShown = Stopwatch(), lineIsOpen = false](const std::string& task, double share) mutable {
        const bool onTerminal = standardErrorIsTerminal();
        const bool isDue = share < 1 && sinceShown.seconds() >= (onTerminal ? 0.5 : 3);
        if ((isDue || share >= 1) && std::exchange(lineIsOpen, false)) printProgress("\r\033[K");
        if (!isDue) return;
        sinceShown.restart();
        printProgress(fmt::format("{}, {:.0f} %{}", task, 100 * share, onTerminal ? "" : "\n"));
        lineIsOpen = onTerminal;
      });
}

std::shared_ptr<RunObserver> consoleNotices() {
  return std::make_shared<ConsoleObserver>(ConsoleObserver::Progress::None);
}

}  // namespace rotorlab
