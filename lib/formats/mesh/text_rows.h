#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

namespace rotorlab {

/// Hears which share of a file has been read, from 0 to 1. It may be empty.
using ReadingProgress = std::function<void(double share)>;

/// Walks the rows of numbers in a mesh file without allocating, since there may be tens of millions. Blank
/// lines and comments, which start with #, are passed over. What fails throws InputError, naming the line.
class TextRows {
 public:
  enum class Content : std::uint8_t { Text, PartlyBinary };

  TextRows(std::string bytes, std::string name, ReadingProgress progress = {},
           Content content = Content::Text);

  /// Goes to the next row that has words. False at the end of the file.
  bool next();
  /// Goes to the row after `done` of the `count` that a header promised. `things` is a plural, as in "nodes".
  void nextOf(std::size_t done, std::size_t count, std::string_view things);
  /// Refuses further rows.
  void endAfter(std::size_t count, std::string_view things);

  /// Whether the row has another word.
  bool hasWord();
  std::size_t wordsLeft();
  /// Refuses further words in the row.
  void endRow();
  std::string_view peek();
  std::string_view word();
  std::string_view restOfRow();

  /// A number, which may be NaN or infinite.
  double anyNumber();
  double finiteNumber() { return asFinite(anyNumber()); }
  std::int64_t wholeNumber();
  double asFinite(double value) const;
  /// A whole number that an array can hold exactly.
  float asTag(std::int64_t value) const;
  /// Refuses a count that the rest of the file or the memory has no room for. Each of the things takes at
  /// least `fileBytes` of the one and `memoryBytes` of the other.
  std::size_t asCount(std::int64_t value, std::string_view things, std::size_t fileBytes,
                      std::size_t memoryBytes) const;

  /// Goes to the start of the next line, where binary data begin.
  void startBytes();
  std::string_view bytes(std::size_t count);
  template <typename Value>
  Value binary(bool swapsBytes = false) {
    std::array<char, sizeof(Value)> parts{};
    std::ranges::copy(bytes(sizeof(Value)), parts.begin());
    if (swapsBytes) std::ranges::reverse(parts);
    return std::bit_cast<Value>(parts);
  }
  /// Goes to just after `text`. False if it does not occur.
  bool skipPast(std::string_view text);
  /// Whether nothing is left, not even the end of the line.
  bool isAtLastByte() const { return at_ == text_.size(); }

  bool isPartlyBinary() const { return content_ == Content::PartlyBinary; }
  const std::string& name() const { return name_; }
  /// `cause` is one or more sentences, without a capital at the start.
  [[noreturn]] void fail(const std::string& cause) const;

 private:
  void reportNowAndThen();

  std::string text_;
  std::string name_;
  ReadingProgress progress_;
  Content content_;
  std::size_t at_ = 0;
  std::size_t reportedAt_ = 0;
  bool hasBegun_ = false;
};

/// A word of a file, made short and printable for a message.
std::string printableWord(std::string_view word);

}  // namespace rotorlab
