#include "tests/support/damage.h"

#include <rapidcheck.h>

namespace rotorlab {

std::string damaged(std::string text) {
  const auto below = [](std::size_t limit) {
    return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange<std::size_t>(0, limit));
  };
  const std::string troublemakers = std::string("()[]{}\"'=,.:#\\\n\t -e9\xFF") + '\0';
  for (std::size_t edits = 1 + below(3); edits > 0; --edits) {
    const std::size_t at = below(text.size());
    switch (below(3)) {
      case 0: text.erase(at, below(20)); break;
      case 1: text.insert(at, text.substr(below(text.size()), below(40))); break;
      default: text[at] = troublemakers[below(troublemakers.size())];
    }
  }
  return text;
}

}  // namespace rotorlab
