#pragma once

#include <memory>
#include <vector>

#include "core/simulation/series.h"

namespace rotorlab {

/// All the samples of an interactive run, which may go on for days. The recent rows are in memory, and the
/// older ones in temporary files. Copies share those files.
class SampleLog {
 public:
  explicit SampleLog(const Series& first, std::size_t bytesInMemory = std::size_t{32} << 20);

  /// The time of the last row, or -1 if there is none.
  double lastTime() const;
  /// The rows later than `after`, up to and including `until`. This and dropAfter() throw RunError if a file
  /// has been lost.
  Series between(double after, double until) const;

  /// Throws RunError if the disk is full. No row is lost then, and the next call tries again.
  void append(const Series& later);
  void dropAfter(double time);

 private:
  class Block;

  std::size_t rowsInABlock_;
  std::vector<std::shared_ptr<const Block>> blocks_;
  Series recent_;  ///< It is empty only if there are no blocks.
};

}  // namespace rotorlab
