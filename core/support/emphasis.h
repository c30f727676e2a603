#pragma once

#include <string>
#include <vector>

namespace rotorlab {

/// A stretch of a lesson's text in one style.
struct TextSpan {
  std::string text;
  bool isItalic = false;
  bool isBold = false;

  bool operator==(const TextSpan&) const = default;
};

/// Finds *italic*, **bold** and ***both***. That is the only markup, and an asterisk that does not enclose
/// whole words on one line, as in 2*3*4, is just an asterisk.
std::vector<TextSpan> spansOf(const std::string& text);

/// HTML that shows the text just as it is, outside any tag.
std::string escapedForHtml(const std::string& text);

/// HTML that shows the text with its emphasis, paragraphs and line breaks, and nothing else.
std::string htmlOf(const std::string& text);

/// The same without paragraphs, for a text within a line or for subtitles. Line breaks stay as they are.
std::string inlineHtmlOf(const std::string& text);

}  // namespace rotorlab
