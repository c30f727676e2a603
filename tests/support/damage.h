#pragma once

#include <string>

namespace rotorlab {

/// Inside a RapidCheck property: the text with a few pieces cut, repeated or overwritten.
std::string damaged(std::string text);

}  // namespace rotorlab
