#include "app/cli/common/make_movie.h"

#include <fmt/core.h>
#include <glm/common.hpp>

#include "app/cli/common/lesson_movie.h"
#include "app/cli/common/offscreen_renderer.h"
#include "app/export/background_writer.h"
#include "core/support/stopwatch.h"

namespace rotorlab {

MovieTiming makeMovie(const Options& options, const WriterFactory& makeWriter) {
  const Size size = sizeOf(options);
  const auto rate = static_cast<int>(
      numberOption(options.framesPerSecond, {.key = "--fps", .minimum = 1, .maximum = 240, .whole = true}));
  const Experiment experiment = experimentOf(options);
  const Clock& clock = experiment.description().clock;
  const double from =
      numberOption(options.from.value_or("0"),
                   {.key = "--from", .unit = clock.unit, .minimum = 0, .maximum = experiment.scenario.until});
  MovieSettings movie{size, rate, from, options.until ? experiment.scenario.until : HUGE_VAL};
  if (options.speed)
    movie.speed =
        numberOption(*options.speed,
                     {.key = "--speed", .unit = clock.unit + " a second", .minimum = 0.01, .maximum = 1e9}) /
        clock.unitsPerSecond;
  if (const Scenario scenario = scenarioOf(options); !scenario.steps.empty() && contentsOf(options, {}).text)
    return makeLessonMovie(prepare(scenario), movie, options, makeWriter);

  const double speed =
      movie.speed.value_or(readView(experiment.scenario.view, experiment.description()).speed);
  const MoviePace pace(clock, speed, rate);

  OffscreenRenderer renderer(experiment, size, options, from, rippleSeconds * speed * clock.unitsPerSecond);
  const double realSpeed = clock.timeAt(pace.stride) * rate / pace.holds;
  if (options.speed && std::abs(realSpeed / (speed * clock.unitsPerSecond) - 1) > 1e-3)
    tell(fmt::format("The movie shows {:.4g} {} a second, since its frames fall on ticks.", realSpeed,
                     clock.unit));
  const Tick first = std::max(clock.tickAt(from), renderer.tick());
  if (first > clock.tickAt(from))
    tell(fmt::format("The movie starts at its checkpoint, at {:g} {}.", clock.timeAt(first), clock.unit));
  renderer.steadyCharts(first);
  const std::unique_ptr<MovieWriter> writer =
      inTheBackground([&] { return makeWriter(size, rate, renderer.scenarioText()); });
  MovieTiming result;
  const Stopwatch stopwatch;
  for (Tick tick = first; tick <= renderer.end(); tick += pace.stride) {
    renderer.advanceTo(tick);
    Picture picture;
    for (int hold = 0; hold < pace.holds; ++hold, ++result.frames) {
      if (hold == 0 || renderer.animates())
        picture =
            renderer.picture(1.0 * hold / pace.holds, glm::smoothstep(0.0, 0.7 * pace.holds, hold + 1.0));
      writer->add(picture);
    }
    if (renderer.isOver()) break;
  }
  result.seconds = stopwatch.seconds();
  writer->finish();
  return result;
}

}  // namespace rotorlab
