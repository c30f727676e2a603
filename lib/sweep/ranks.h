#pragma once

#include <exception>
#include <string>
#include <vector>

#include "gpu/runtime/team.h"

namespace rotorlab {

/// The processes that mpirun has started, or this one alone.
class Ranks final : public Team {
 public:
  /// Throws InputError under mpirun if the program was built without MPI.
  Ranks();
  Ranks(const Ranks&) = delete;
  Ranks& operator=(const Ranks&) = delete;
  ~Ranks() override;

  std::size_t own() const override { return own_; }
  std::size_t count() const override { return count_; }
  /// The same two, among the ranks on this computer.
  std::size_t ownHere() const { return ownHere_; }
  std::size_t countHere() const { return countHere_; }
  /// Every rank must call it. Rank 0 receives the texts of all.
  std::vector<std::string> gather(const std::string& text) const;

  /// These need more than one rank.
  void broadcast(std::vector<double>& numbers) override;
  std::vector<std::vector<double>> collect(const std::vector<double>& numbers) override;
  void exchange(std::span<const Parcel> leaving, std::span<const Parcel> arriving) override;

 private:
  bool usesMpi_;
  std::size_t own_ = 0;
  std::size_t count_ = 1;
  std::size_t ownHere_ = 0;
  std::size_t countHere_ = 1;
};

}  // namespace rotorlab
