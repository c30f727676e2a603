#include "core/support/emphasis.h"

#include <algorithm>
#include <cctype>
#include "core/support/text.h"

namespace rotorlab {

namespace {

constexpr std::size_t mostAsterisks = 3;

std::size_t asterisksAt(const std::string& text, std::size_t at) {
  return std::min(text.find_first_not_of('*', at), text.size()) - at;
}

bool isBlankAt(const std::string& text, std::size_t at) {
  return at >= text.size() || std::isspace(static_cast<unsigned char>(text[at])) != 0;
}

bool isWordAt(const std::string& text, std::size_t at) {
  return at < text.size() && std::isalnum(static_cast<unsigned char>(text[at])) != 0;
}

/// Where the asterisks are that close those at `at`, or npos.
std::size_t closingOf(const std::string& text, std::size_t at, std::size_t count) {
  if (count > mostAsterisks || isWordAt(text, at - 1) || isBlankAt(text, at + count))
    return std::string::npos;
  const std::size_t end = text.find_first_of("*\n", at + count);
  const bool closes = end != std::string::npos && asterisksAt(text, end) == count &&
                      !isBlankAt(text, end - 1) && !isWordAt(text, end + count);
  return closes ? end : std::string::npos;
}

}  // namespace

std::string escapedForHtml(const std::string& text) {
  std::string html;
  for (const char letter : text) {
    switch (letter) {
      case '<': html += "&lt;"; break;
      case '>': html += "&gt;"; break;
      case '&': html += "&amp;"; break;
      default: html += letter;
    }
  }
  return html;
}

std::vector<TextSpan> spansOf(const std::string& text) {
  std::vector<TextSpan> spans;
  std::size_t done = 0;
  for (std::size_t at = text.find('*'); at != std::string::npos; at = text.find('*', at)) {
    const std::size_t count = asterisksAt(text, at);
    const std::size_t end = closingOf(text, at, count);
    if (end == std::string::npos) {
      at += count;
      continue;
    }
    if (at > done) spans.push_back({text.substr(done, at - done)});
    spans.push_back({text.substr(at + count, end - at - count), count != 2, count >= 2});
    done = at = end + count;
  }
  if (done < text.size()) spans.push_back({text.substr(done)});
  return spans;
}

std::string inlineHtmlOf(const std::string& text) {
  std::string html;
  for (const TextSpan& span : spansOf(text)) {
    html.append(span.isBold ? "<b>" : "")
        .append(span.isItalic ? "<i>" : "")
        .append(escapedForHtml(span.text));
    html.append(span.isItalic ? "</i>" : "").append(span.isBold ? "</b>" : "");
  }
  return html;
}

std::string htmlOf(const std::string& text) {
  std::string html;
  bool isInParagraph = false;
  for (const std::string& line : split(text, '\n')) {
    if (trim(line).empty()) {
      html += isInParagraph ? "</p>" : "";
    } else {
      html += (isInParagraph ? "<br>" : "<p>") + inlineHtmlOf(line);
    }
    isInParagraph = !trim(line).empty();
  }
  return html + (isInParagraph ? "</p>" : "");
}

}  // namespace rotorlab
