#pragma once

#include <deque>

#include "gpu/cardiac/tissue/tissue_part.h"
#include "gpu/runtime/team.h"

namespace rotorlab {

/// The potentials that one part of a tissue computes and another needs, on this rank or on another.
class Borders {
 public:
  Borders() = default;
  /// With a team, each rank has one part, and all ranks must make their Borders together.
  Borders(std::deque<TissuePart>& parts, Team* team);

  /// Follows a step of all the parts.
  void exchange(int step);

  /// What this rank sends in one exchange.
  std::size_t bytesSent() const;
  /// The time spent on other ranks so far, which includes waiting for the slowest.
  double secondsOnRanks() const { return secondsOnRanks_; }

 private:
  struct Border {
    TissuePart* from = nullptr;  ///< One of these two is null if it is on `rank`.
    TissuePart* to = nullptr;
    NodeRange nodes;
    std::size_t rank = 0;
    std::vector<std::byte> arriving;
    std::vector<std::byte> leaving;  ///< The last step's, which the device may still be taking.
  };

  void addThoseOfTheTeam(TissuePart& part);

  std::deque<TissuePart>* parts_ = nullptr;
  Team* team_ = nullptr;
  std::vector<Border> borders_;
  double secondsOnRanks_ = 0;
};

}  // namespace rotorlab
