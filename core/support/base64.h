#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace rotorlab {

/// The text comes in lines of 76 characters.
std::string toBase64(std::string_view bytes);
/// White space is ignored. Empty if the text is not Base64.
std::optional<std::string> fromBase64(std::string_view text);

}  // namespace rotorlab
