#pragma once

#include <stdexcept>
#include <string>

namespace rotorlab {

/// Something the user gave us is wrong. The command line exits with 2.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;

  /// `place` is "file:line" or the like, and may be empty.
  InputError(const std::string& place, const std::string& cause)
      : std::runtime_error(place.empty() ? cause : place + ": " + cause) {}
};

/// The input was acceptable, but the work failed. The command line exits with 1.
class RunError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace rotorlab
