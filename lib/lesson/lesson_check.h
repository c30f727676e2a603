#pragma once

#include <string>
#include <vector>

#include "lib/experiment/batch_run.h"
#include "lib/experiment/session.h"

namespace rotorlab {

/// Does what a step of a lesson names. Throws InputError or RunError.
void applyStep(const LessonStep& step, Session& session);

/// One expectation of a lesson, and whether it was met.
struct Finding {
  std::size_t step = 0;  ///< From 1.
  std::string text;
  bool holds = false;
};

/// Plays every step of a lesson and checks its expectations. Throws InputError or RunError.
std::vector<Finding> checkLesson(
    const Experiment& lesson, const std::shared_ptr<Device>& device,
    const std::shared_ptr<RunObserver>& observer = std::make_shared<RunObserver>());

}  // namespace rotorlab
