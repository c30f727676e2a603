#include "lib/formats/mesh/text_rows.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>
#include <utility>

#include "core/support/errors.h"
#include "core/support/files.h"
#include "core/support/platform.h"
#include "core/support/text.h"

namespace rotorlab {
namespace {

bool isBlank(char letter) {
  return letter == ' ' || letter == '\t';
}

bool endsLine(char letter) {
  return letter == '\n' || letter == '\r';
}

bool endsWord(char letter) {
  return letter <= '#' && (isBlank(letter) || endsLine(letter) || letter == '#');
}

/// Decoding would leave such a text as it is, and take seconds and gigabytes over a large one.
bool isPlainAscii(std::string_view bytes) {
  return std::ranges::all_of(bytes, [](char letter) { return static_cast<signed char>(letter) > 0; });
}

template <typename Number>
bool readsWhollyAs(std::string_view word, Number& value) {
  if (word.starts_with('+') && !word.starts_with("+-")) word.remove_prefix(1);
  const char* end = std::to_address(word.end());
  const auto result = std::from_chars(std::to_address(word.begin()), end, value);
  return result.ec == std::errc() && result.ptr == end;
}

}  // namespace

std::string printableWord(std::string_view word) {
  constexpr std::size_t longest = 40;
  std::string text = decodeText(word.substr(0, longest));
  std::ranges::replace_if(text, [](unsigned char letter) { return letter < ' '; }, '?');
  return text;
}

TextRows::TextRows(std::string bytes, std::string name, ReadingProgress progress, Content content)
    : text_(std::move(bytes)), name_(std::move(name)), progress_(std::move(progress)), content_(content) {
  if (content == Content::Text && !isPlainAscii(text_)) text_ = decodeText(text_);
}

void TextRows::reportNowAndThen() {
  constexpr std::size_t stride = 4 << 20;
  if (at_ < reportedAt_ + stride || !progress_) return;
  reportedAt_ = at_;
  if (at_ < text_.size()) progress_(static_cast<double>(at_) / static_cast<double>(text_.size()));
}

bool TextRows::next() {
  reportNowAndThen();
  if (!std::exchange(hasBegun_, true) && hasWord()) return true;
  while (at_ < text_.size()) {
    restOfRow();
    if (at_ < text_.size()) ++at_;
    if (hasWord()) return true;
  }
  return false;
}

void TextRows::nextOf(std::size_t done, std::size_t count, std::string_view things) {
  if (next()) return;
  fail(fmt::format("the file ends after {} of its {} {}. Copy or export it again.", done, count, things));
}

void TextRows::endAfter(std::size_t count, std::string_view things) {
  if (!next()) return;
  fail(fmt::format(
      "the file goes on after the {} {} that it promises. Correct that count, or export it again.", count,
      things));
}

bool TextRows::hasWord() {
  while (at_ < text_.size() && isBlank(text_[at_])) ++at_;
  return at_ < text_.size() && !endsWord(text_[at_]);
}

std::size_t TextRows::wordsLeft() {
  const std::size_t start = at_;
  std::size_t count = 0;
  for (; hasWord(); word()) ++count;
  at_ = start;
  return count;
}

void TextRows::endRow() {
  if (!hasWord()) return;
  fail(fmt::format("the line has too many numbers, from '{}' on. Correct it, or export the file again.",
                   printableWord(word())));
}

std::string_view TextRows::peek() {
  const std::string_view found = word();
  at_ -= found.size();
  return found;
}

std::string_view TextRows::word() {
  if (!hasWord()) {
    fail(isAtLastByte()
             ? "the file ends in the middle of a line. Copy or export it again."
             : "the line has too few numbers. Separate them with spaces, or export the file again.");
  }
  std::size_t end = at_;
  while (end < text_.size() && !endsWord(text_[end])) ++end;
  const std::size_t start = std::exchange(at_, end);
  return {&text_[start], end - start};
}

std::string_view TextRows::restOfRow() {
  const std::size_t start = at_;
  while (at_ < text_.size() && !endsLine(text_[at_])) ++at_;
  return std::string_view(text_).substr(start, at_ - start);
}

double TextRows::anyNumber() {
  const std::string_view text = word();
  double value = 0;
  if (readsWhollyAs(text, value)) return value;
  // meshio writes np.float64(1.5) under NumPy 2.
  if (text.starts_with("np.") && text.ends_with(')') &&
      readsWhollyAs(text.substr(0, text.size() - 1).substr(text.find('(') + 1), value))
    return value;
  // Fortran writes 1.0D+02.
  std::string usual(text);
  std::ranges::replace_if(usual, [](char letter) { return letter == 'D' || letter == 'd'; }, 'e');
  const std::optional<double> number = parseNumber(usual);
  if (!number) fail(whyNotANumber(printableWord(text)) + ". Correct it, or export the file again.");
  return *number;
}

double TextRows::asFinite(double value) const {
  if (!std::isfinite(value)) fail(fmt::format("{} is not a finite number. Export the mesh again.", value));
  return value;
}

std::int64_t TextRows::wholeNumber() {
  const std::string_view text = word();
  if (std::int64_t value = 0; readsWhollyAs(text, value)) return value;
  // NumPy and MATLAB write whole numbers as 1.0e+00 unless they are told otherwise.
  at_ -= text.size();
  const double value = anyNumber();
  constexpr double largestExact = 9e15;
  if (value != std::floor(value) || std::abs(value) > largestExact) {
    fail(fmt::format("a whole number is needed where '{}' is. Correct it, or export the file again.",
                     printableWord(text)));
  }
  return static_cast<std::int64_t>(value);
}

float TextRows::asTag(std::int64_t value) const {
  constexpr std::int64_t largest = 1 << std::numeric_limits<float>::digits;
  if (value < -largest || value > largest)
    fail(fmt::format("the tag {} is beyond the limit of {}. Give the regions smaller numbers.", value,
                     largest));
  return static_cast<float>(value);
}

std::size_t TextRows::asCount(std::int64_t value, std::string_view things, std::size_t fileBytes,
                              std::size_t memoryBytes) const {
  static const std::size_t memory = physicalMemoryBytes();
  if (value < 0) fail(fmt::format("{} is not a count of {}. Export the file again.", value, things));
  const auto count = static_cast<std::size_t>(value);
  const std::size_t left = text_.size() - at_;
  if (count > left / fileBytes) {
    fail(fmt::format(
        "the file promises {} {}, but only {} bytes follow. It is cut short, or the count is wrong. "
        "Copy or export it again.",
        count, things, left));
  }
  if (count > std::numeric_limits<std::int32_t>::max() || count * memoryBytes > memory)
    fail(fmt::format("{} {} are more than can be held in memory. Use a coarser mesh.", count, things));
  return count;
}

void TextRows::startBytes() {
  skipPast("\n");
}

std::string_view TextRows::bytes(std::size_t count) {
  reportNowAndThen();
  if (count > text_.size() - at_) fail("the file ends too soon. Copy or export it again.");
  at_ += count;
  return {&text_[at_ - count], count};
}

bool TextRows::skipPast(std::string_view text) {
  const std::size_t found = text_.find(text, at_);
  if (found != std::string::npos) at_ = found + text.size();
  return found != std::string::npos;
}

void TextRows::fail(const std::string& cause) const {
  if (content_ == Content::PartlyBinary) throw InputError(fmt::format("{}, byte {}", name_, at_), cause);
  std::size_t line = 1;
  for (std::size_t i = 0; i < at_ && i + 1 < text_.size(); ++i) {
    if (text_[i] == '\n' || (text_[i] == '\r' && text_[i + 1] != '\n')) ++line;
  }
  throw InputError(fmt::format("{}:{}", name_, line), cause);
}

}  // namespace rotorlab
