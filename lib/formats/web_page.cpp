#include "lib/formats/web_page.h"

#include "core/support/errors.h"
#include "core/support/files.h"

#include <fmt/core.h>
#include <algorithm>
#include <nlohmann/json.hpp>

namespace rotorlab {

namespace {

constexpr const char* scenariosId = "rotorlab-scenarios";

std::string startTagOf(const std::string& id) {
  return fmt::format(R"(<script type="application/json" id="{}">)", id);
}

}  // namespace

std::string jsonElement(const std::string& id, const std::string& json) {
  std::string element = startTagOf(id);
  // In JSON, this character can only be within a string.
  for (const char letter : json)
    element += letter == '<' ? std::string_view("\\u003c") : std::string_view(&letter, 1);
  return element + "</script>\n";
}

std::string elementWith(const std::vector<CarriedScenario>& scenarios) {
  nlohmann::json list = nlohmann::json::array();
  for (const auto& [title, text] : scenarios) list.push_back({{"title", title}, {"text", text}});
  // In ASCII, the scenarios survive an editor that changes the page's encoding.
  return jsonElement(scenariosId, list.dump(-1, ' ', true, nlohmann::json::error_handler_t::replace));
}

bool isWebPage(const std::filesystem::path& file) {
  return extensionOf(file) == ".html" || extensionOf(file) == ".htm";
}

std::vector<CarriedScenario> scenariosInPage(const std::filesystem::path& file) {
  const std::string page = readTextFile(file);
  // With the bracket, no user's text can be mistaken for it.
  const std::size_t start = page.find('>', page.find(startTagOf(scenariosId)));
  if (start == std::string::npos)
    throw InputError(file.string(),
                     "this page carries no scenario. Rotorlab opens only the pages that it has exported.");
  try {
    std::vector<CarriedScenario> scenarios;
    for (const nlohmann::json& entry :
         nlohmann::json::parse(page.substr(start + 1, page.find('<', start) - start - 1)))
      scenarios.push_back({entry.at("title"), entry.at("text")});
    if (!scenarios.empty()) return scenarios;
  } catch (const nlohmann::json::exception&) {  // NOLINT(bugprone-empty-catch): The message below says what
                                                // it means.
  }
  throw InputError(fmt::format("{}:{}", file.string(),
                               1 + std::ranges::count(std::string_view(page).substr(0, start), '\n')),
                   "the scenario in this page is damaged or cut short. Export or download the page again.");
}

}  // namespace rotorlab
