#include "core/cardiac/measure/turn_timer.h"

#include <utility>

namespace rotorlab {

namespace {
constexpr std::size_t marksATurn = 8;
}  // namespace

TurnTimer::TurnTimer(const std::vector<double>& numbers)
    : time_(numbers.at(0)),
      marks_(numbers.at(1)),
      nextMark_(numbers.at(2)),
      passages_(numbers.begin() + 3, numbers.end()) {}

void TurnTimer::add(double time, double turns) {
  const double timeBefore = std::exchange(time_, time);
  const double marksBefore = std::exchange(marks_, turns * marksATurn);
  if (std::isnan(nextMark_)) nextMark_ = std::ceil(marks_);
  while (nextMark_ <= marks_) {
    const double share = (nextMark_++ - marksBefore) / (marks_ - marksBefore);
    passages_.push_back(std::isnan(share) ? time : std::lerp(timeBefore, time, share));
    if (passages_.size() > 2 * marksATurn + 1) passages_.erase(passages_.begin());
  }
}

double TurnTimer::period() const {
  if (passages_.size() <= marksATurn) return NAN;
  const std::size_t turns = (passages_.size() - 1) / marksATurn;
  const double period =
      (passages_.back() - passages_[passages_.size() - 1 - turns * marksATurn]) / static_cast<double>(turns);
  return time_ - passages_.back() < period ? period : NAN;
}

std::vector<double> TurnTimer::numbers() const {
  std::vector<double> numbers = {time_, marks_, nextMark_};
  numbers.insert(numbers.end(), passages_.begin(), passages_.end());
  return numbers;
}

}  // namespace rotorlab
