#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace rotorlab {

/// Processes that share one run, such as the ranks of MPI. Rank 0 leads.
class Team {
 public:
  struct Parcel {
    std::size_t rank = 0;  ///< That it goes to, or comes from.
    std::span<std::byte> bytes;
  };

  virtual ~Team() = default;

  virtual std::size_t own() const = 0;
  virtual std::size_t count() const = 0;

  /// Every rank must call these three, in the same order. The first gives the leader's numbers to all.
  virtual void broadcast(std::vector<double>& numbers) = 0;
  /// The leader receives the numbers of each rank, and the others nothing.
  virtual std::vector<std::vector<double>> collect(const std::vector<double>& numbers) = 0;
  /// Returns when all the parcels have left and arrived.
  virtual void exchange(std::span<const Parcel> leaving, std::span<const Parcel> arriving) = 0;
};

}  // namespace rotorlab
