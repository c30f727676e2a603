#pragma once

#include <functional>
#include <mutex>
#include <string>

namespace rotorlab {

/// Says how far a slow part of setting a run up has come, such as "Reading heart.vtu" and 0.4. The share of 1
/// ends the part. It does nothing unless this thread has a ProgressListener.
void reportProgress(const std::string& task, double share);

/// While this object lives, it hears what its thread reports.
class ProgressListener {
 public:
  using Hear = std::function<void(const std::string& task, double share)>;

  explicit ProgressListener(Hear hear);
  ProgressListener(const ProgressListener&) = delete;
  ProgressListener& operator=(const ProgressListener&) = delete;
  ~ProgressListener();

 private:
  Hear hear_;
  const Hear* before_;
};

/// What one thread last reported, for another to show.
class ProgressText {
 public:
  /// To be kept on the thread that reports.
  ProgressListener listen();
  /// Such as "Reading heart.vtu, 40 %"; empty between slow parts.
  std::string get() const;

 private:
  mutable std::mutex mutex_;
  std::string text_;
};

}  // namespace rotorlab
