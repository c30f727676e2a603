#include "core/support/progress.h"

#include <fmt/core.h>

#include <utility>

namespace rotorlab {
namespace {

thread_local const ProgressListener::Hear* presentListener = nullptr;

}  // namespace

void reportProgress(const std::string& task, double share) {
  if (presentListener != nullptr) (*presentListener)(task, share);
}

ProgressListener::ProgressListener(Hear hear)
    : hear_(std::move(hear)), before_(std::exchange(presentListener, &hear_)) {}

ProgressListener::~ProgressListener() {
  presentListener = before_;
}

ProgressListener ProgressText::listen() {
  return ProgressListener([this](const std::string& task, double share) {
    const std::scoped_lock lock(mutex_);
    text_ = share < 1 ? fmt::format("{}, {:.0f} %", task, 100 * share) : "";
  });
}

std::string ProgressText::get() const {
  const std::scoped_lock lock(mutex_);
  return text_;
}

}  // namespace rotorlab
