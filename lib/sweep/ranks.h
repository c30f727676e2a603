#pragma once

#include <exception>
#include <string>
#include <vector>

namespace rotorlab {

/// The processes that mpirun has started, or this one alone.
class Ranks {
 public:
  /// Throws InputError under mpirun if the program was built without MPI.
  Ranks();
  Ranks(const Ranks&) = delete;
  Ranks& operator=(const Ranks&) = delete;
  ~Ranks();

  std::size_t own() const { return own_; }
  std::size_t count() const { return count_; }
  /// The same two, among the ranks on this computer.
  std::size_t ownHere() const { return ownHere_; }
  std::size_t countHere() const { return countHere_; }
  /// Every rank must call it. Rank 0 receives the texts of all.
  std::vector<std::string> gather(const std::string& text) const;

 private:
  bool usesMpi_;
  std::size_t own_ = 0;
  std::size_t count_ = 1;
  std::size_t ownHere_ = 0;
  std::size_t countHere_ = 1;
};

}  // namespace rotorlab
