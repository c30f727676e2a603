#include "core/support/text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <xxhash.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <locale>
#include <numeric>
#include <sstream>

namespace rotorlab {
namespace {

/// Numbers as most of Europe writes them: 1,5.
class DecimalComma : public std::numpunct<char> {
  char do_decimal_point() const override { return ','; }
};

/// Numbers as English writes them: 1,500.
class ThousandsComma : public std::numpunct<char> {
  std::string do_grouping() const override { return "\3"; }
};

template <typename Punctuation>
const std::locale& localeWith() {
  static const std::locale locale(std::locale::classic(), new Punctuation);
  return locale;
}

template <typename Number>
std::optional<Number> readInLocale(std::string_view text, const std::locale& locale) {
  std::istringstream stream{std::string(text)};
  stream.imbue(locale);
  Number number{};
  return stream >> number && stream.eof() ? std::optional(number) : std::nullopt;
}

/// "1,500" is 1.5 to some people, and is also how others write 1500. "0,500" and "1,5" have one reading.
bool commaIsAmbiguous(std::string_view text) {
  const std::locale& english = localeWith<ThousandsComma>();
  const std::optional<long long> whole = readInLocale<long long>(text, english);
  if (text.starts_with('+')) text.remove_prefix(1);
  return whole && text.find(',') != std::string_view::npos && fmt::format(english, "{:L}", *whole) == text;
}

std::size_t editDistance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), std::size_t{0});
  for (const char letter : from) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j < row.size(); ++j) {
      const std::size_t replaced = diagonal + (letter == to[j - 1] ? 0 : 1);
      diagonal = row[j];
      row[j] = std::min({replaced, row[j] + 1, row[j - 1] + 1});
    }
  }
  return row.back();
}

/// People often give only the last part of a dotted key, or get only that part right.
std::size_t keyDistance(const std::string& word, const std::string& candidate) {
  const auto lastPart = [](const std::string& key) { return key.substr(key.rfind('.') + 1); };
  return std::min(editDistance(word, candidate), 3 + 2 * editDistance(lastPart(word), lastPart(candidate)));
}

}  // namespace

std::string_view trim(std::string_view text) {
  constexpr std::string_view blanks = " \t\r\n";
  const std::size_t first = text.find_first_not_of(blanks);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(blanks) - first + 1);
}

std::string lowerCase(std::string_view text) {
  std::string result(text);
  for (char& c : result) {
    if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
  }
  return result;
}

std::vector<std::string> split(std::string_view text, char separator) {
  std::vector<std::string> parts;
  for (std::size_t start = 0; start <= text.size();) {
    const std::size_t end = std::min(text.find(separator, start), text.size());
    parts.emplace_back(text.substr(start, end - start));
    start = end + 1;
  }
  return parts;
}

std::vector<std::string> wordsOf(std::string_view text) {
  std::istringstream stream{std::string(text)};
  std::vector<std::string> words;
  for (std::string word; stream >> word;) {
    word.erase(word.find_last_not_of(",;") + 1);
    if (!word.empty()) words.push_back(word);
  }
  return words;
}

std::string join(const std::vector<std::string>& parts, std::string_view separator) {
  return fmt::to_string(fmt::join(parts, separator));
}

std::optional<double> parseNumber(std::string_view text) {
  text = trim(text);
  if (text.find(',') != std::string_view::npos)
    return commaIsAmbiguous(text) ? std::nullopt : readInLocale<double>(text, localeWith<DecimalComma>());
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  double value = 0;
  const char* end = text.data() + text.size();
  const auto result = std::from_chars(std::to_address(text.begin()), end, value);
  if (result.ec != std::errc() || result.ptr != end || !std::isfinite(value)) return std::nullopt;
  return value;
}

std::string whyNotANumber(std::string_view text) {
  if (commaIsAmbiguous(trim(text))) {
    return fmt::format("'{}' is ambiguous: write a decimal point, or no thousands separator", text);
  }
  return fmt::format("'{}' is not a number", text);
}

std::string formatExact(double value) {
  return fmt::format("{}", value);
}

double truncateToDigits(double value, int digits) {
  if (value == 0 || !std::isfinite(value)) return value;
  const double scale = std::pow(10.0, digits - 1 - std::floor(std::log10(std::abs(value))));
  return parseNumber(fmt::format("{:.{}g}", std::trunc(value * scale) / scale, digits)).value_or(value);
}

std::optional<std::string> matchWord(std::string_view word, const std::vector<std::string>& candidates) {
  if (std::ranges::find(candidates, word) != candidates.end()) return std::string(word);
  const auto alike = [lower = lowerCase(word)](const std::string& other) {
    return lowerCase(other) == lower;
  };
  if (std::ranges::count_if(candidates, alike) != 1) return std::nullopt;
  return *std::ranges::find_if(candidates, alike);
}

std::string suggestion(std::string_view word, const std::vector<std::string>& candidates) {
  if (candidates.empty()) return "There is none to choose from.";
  constexpr std::size_t longestCompared = 100;
  constexpr std::size_t mostListed = 12;
  const std::string lower = lowerCase(word.substr(0, longestCompared));
  const std::string nearest = std::ranges::min(
      candidates, {}, [&](const std::string& candidate) { return keyDistance(lower, lowerCase(candidate)); });
  std::string guess = fmt::format("Did you mean '{}'?", nearest);
  if (candidates.size() == 1 || candidates.size() > mostListed) return guess;
  std::string choices = fmt::format("The choices are {}.", join(candidates, ", "));
  // A far-fetched guess misleads, as mm would for "micron".
  return keyDistance(lower, lowerCase(nearest)) > 2 * nearest.size() ? choices : guess + " " + choices;
}

Checksum& Checksum::add(std::span<const std::byte> bytes) {
  state_ = XXH3_64bits_withSeed(bytes.data(), bytes.size(), state_);
  return *this;
}

std::string Checksum::hex() const {
  return fmt::format("{:016x}", state_);
}

}  // namespace rotorlab
