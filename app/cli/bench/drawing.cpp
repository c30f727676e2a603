#include "app/cli/bench/drawing.h"

#include <fmt/format.h>

#include "app/cli/bench/cases.h"
#include "app/cli/common/make_movie.h"
#include "app/window/window_benchmark.h"
#include "core/support/files.h"
#include "core/support/platform.h"

namespace rotorlab {
namespace {

class DiscardingWriter final : public MovieWriter {
 public:
  void add(const Picture& /*picture*/) override {}
  void finish() override {}
};

Json benchMovie(Options options) {
  options.size = "1920x1080";
  options.framesPerSecond = "60";
  options.speed = "240";
  options.until = "2396";
  const ScratchFolder scratch;
  const MovieTiming made = makeMovie(
      options, [&](Size size, int rate, const std::string& scenario) -> std::unique_ptr<MovieWriter> {
        if (!hasFfmpeg()) return std::make_unique<DiscardingWriter>();
        return writeMovie(scratch.path() / "bench.mp4", size, rate, scenario);
      });
  return {{"case", "movie"},
          {"frames", made.frames},
          {"wall_s", made.seconds},
          {"encoded", hasFfmpeg()},
          {"peak_bytes", peakMemoryBytes()},
          {"remark", fmt::format("{} frames at 1080p simulated, drawn and {} in {:.3g} s; {} MB at the most",
                                 made.frames, hasFfmpeg() ? "handed to ffmpeg" : "dropped (no ffmpeg)",
                                 made.seconds, peakMemoryBytes() / 1'000'000)}};
}

}  // namespace

bool isDrawingCase(const std::string& name) {
  return name == "movie" || name.starts_with("window:");
}

Json benchDrawing(const std::string& name, Options options) {
  if (name == "movie") return benchMovie(std::move(options));
  BenchCase which = benchCase(name.substr(name.find(':') + 1));
  changeScenario(which.scenario, changesOf(options));
  const WindowFigures figures = tryWindow({which.scenario, chooseDevice(options.device)});
  const std::string click = figures.secondsToAnswer > 0
                                ? fmt::format("a click shows in {:.0f} ms; ", 1000 * figures.secondsToAnswer)
                                : "";
  return {{"case", name},
          {"frames_per_s", figures.framesPerSecond},
          {"updates_per_s", figures.updatesPerSecond},
          {"time_per_s", figures.timePerSecond},
          {"start_s", figures.secondsToMove},
          {"presenting_s", figures.secondsToPresent},
          {"click_s", figures.secondsToAnswer},
          {"going_back_s", figures.secondsToGoBack},
          {"paused_cpu_share", figures.pausedLoad},
          {"shared", figures.isShared},
          {"remark",
           fmt::format("{:.3g} frames/s, {}, of which presenting takes {:.1f} ms each; {:.3g} G updates/s, "
                       "{:.3g} simulated a second; moving after {:.2g} s; {}going back in {:.2g} s; {:.1f} % "
                       "of a core when paused",
                       figures.framesPerSecond, figures.isShared ? "shared" : "copied",
                       1000 * figures.secondsToPresent, figures.updatesPerSecond / 1e9, figures.timePerSecond,
                       figures.secondsToMove, click, figures.secondsToGoBack, 100 * figures.pausedLoad)}};
}

}  // namespace rotorlab
