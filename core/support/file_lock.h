#pragma once

#include <filesystem>

namespace rotorlab {

/// A lock that other processes see. The system releases it if this process dies, so none is ever stale. Its
/// file exists only while it is held.
class FileLock {
 public:
  enum class State : unsigned char {
    Held,
    Taken,       ///< Someone else holds it.
    Unsupported  ///< The file system has no locks.
  };

  /// Never waits. Throws InputError if the file cannot be made.
  explicit FileLock(std::filesystem::path file);
  FileLock(const FileLock&) = delete;
  FileLock& operator=(const FileLock&) = delete;
  ~FileLock();

  State state() const { return state_; }

 private:
  std::filesystem::path file_;
  int descriptor_ = -1;
  State state_ = State::Taken;
};

}  // namespace rotorlab
