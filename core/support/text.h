#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace rotorlab {

std::string_view trim(std::string_view text);
std::string lowerCase(std::string_view text);
std::vector<std::string> split(std::string_view text, char separator);
/// The words between spaces, each without a comma or a semicolon at its end.
std::vector<std::string> wordsOf(std::string_view text);
std::string join(const std::vector<std::string>& parts, std::string_view separator);

/// A finite number, whatever the locale. A decimal comma is accepted unless it could separate thousands.
std::optional<double> parseNumber(std::string_view text);

/// Why parseNumber refused `text`, worded to be part of a message.
std::string whyNotANumber(std::string_view text);

/// The shortest text that reads back as exactly `value`.
std::string formatExact(double value);

/// Rounds towards zero, keeping `digits` significant digits.
double truncateToDigits(double value, int digits);

/// The candidate that equals `word`, or else the only one that equals it when letter case is ignored.
std::optional<std::string> matchWord(std::string_view word, const std::vector<std::string>& candidates);

/// "Did you mean 'x'?" for the nearest candidate, followed by the candidates if they are few.
std::string suggestion(std::string_view word, const std::vector<std::string>& candidates);

/// A 64-bit hash (XXH3) of a list of byte strings, for cache keys and for finding damage. It does not resist
/// tampering. The result also depends on where one string ends and the next begins.
class Checksum {
 public:
  Checksum& add(std::span<const std::byte> bytes);
  Checksum& add(std::string_view text) { return add(std::as_bytes(std::span(text))); }
  std::string hex() const;

 private:
  std::uint64_t state_ = 0;
};

}  // namespace rotorlab
