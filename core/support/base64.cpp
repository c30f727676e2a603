#include "core/support/base64.h"

#include <wx/base64.h>

namespace rotorlab {

std::string toBase64(std::string_view bytes) {
  constexpr std::size_t bytesInALine = 57;
  std::string text;
  for (std::size_t at = 0; at < bytes.size(); at += bytesInALine) {
    const std::string_view line = bytes.substr(at, bytesInALine);
    text += wxBase64Encode(line.data(), line.size()).utf8_string();
    if (line.size() == bytesInALine) text += '\n';
  }
  return text;
}

std::optional<std::string> fromBase64(std::string_view text) {
  // The library insists on the padding, which some encoders leave out.
  std::string padded(text);
  std::erase_if(padded, [](char c) { return c == '=' || c == ' ' || c == '\t' || c == '\r' || c == '\n'; });
  padded.append((4 - padded.size() % 4) % 4, '=');
  std::string bytes(wxBase64DecodedSize(padded.size()), '\0');
  const std::size_t length = wxBase64Decode(bytes.data(), bytes.size(), padded.data(), padded.size());
  if (length == wxCONV_FAILED) return std::nullopt;
  bytes.resize(length);
  return bytes;
}

}  // namespace rotorlab
