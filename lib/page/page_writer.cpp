#include "lib/page/page_writer.h"

#include "core/support/emphasis.h"
#include "core/support/resources.h"
#include "core/support/text.h"
#include "lib/formats/web_page.h"
#include "lib/page/live_part.h"
#include "lib/page/live_tissue.h"

#include <fmt/core.h>

namespace rotorlab {

namespace {

constexpr std::string_view playerFolder = "resources/page/";

/// A page from a disk cannot import modules, so they are joined into one, without their imports. Each of
/// those must therefore be on one line, and top-level names must differ.
std::string playerScript() {
  const std::string last = std::string(playerFolder) + "main.js";
  std::string modules;
  for (const Resource& file : allResources()) {
    if (file.path.starts_with(playerFolder) && file.path.ends_with(".js") && file.path != last)
      modules += file.content;
  }
  std::string script;
  for (const std::string& line : split(modules + resource(last), '\n')) {
    if (!line.starts_with("import ")) script += line + '\n';
  }
  return script;
}

Json shadersOfPage() {
  Json shaders = {{"cover", resource("shaders/page/cover.vert")}};
  for (const char* name : {"step", "sample", "summary", "field"})
    shaders[name] = resource(fmt::format("shaders/page/{}.frag", name));
  return shaders;
}

Json spansInPage(const std::string& text) {
  Json spans = Json::array();
  for (const TextSpan& span : spansOf(text))
    spans.push_back({{"text", span.text}, {"italic", span.isItalic}, {"bold", span.isBold}});
  return spans;
}

std::string pictureAddress(const std::string& bytes) {
  return fmt::format("data:image/{};base64,{}", bytes.starts_with("\x89PNG") ? "png" : "jpeg",
                     pageBase64(bytes));
}

Json partInPage(const PartPlan& part, const std::vector<Clip>& clips) {
  const Scenario& scenario = part.experiment.scenario;
  const Clock& clock = part.experiment.description().clock;
  Json json = {{"title", part.title()},
               {"summary", scenario.summary},
               {"isLesson", part.isLesson},
               {"live", part.isLive() ? livePartOf(part) : Json()},
               {"clips", Json::array()}};
  for (const LessonStep& step : scenario.steps) {
    Json choices = Json::array();
    for (const std::string& choice : step.choices) choices.push_back(spansInPage(choice));
    json["steps"].push_back(
        {{"text", spansInPage(step.text)},
         {"picture", step.picture.empty() ? "" : pictureAddress(*scenario.data.at(step.picture))},
         {"choices", choices},
         {"answer", step.isQuestion() ? step.answer - 1 : 0},
         {"explanation", spansInPage(step.explanation)}});
  }
  for (const Clip& clip : clips)
    json["clips"].push_back({{"poster", pictureAddress(clip.poster)},
                             {"video", pageBase64(clip.video)},
                             {"from", clip.from},
                             {"until", clip.until},
                             {"unit", clock.unit}});
  return json;
}

}  // namespace

std::string formatPage(const std::string& title, const std::vector<PartPlan>& parts,
                       const std::vector<std::vector<Clip>>& clips) {
  Json data = {{"title", title}, {"shaders", shadersOfPage()}};
  std::vector<CarriedScenario> carried;
  for (const PartPlan& part : parts) {
    data["parts"].push_back(partInPage(part, clips.at(carried.size())));
    carried.push_back({part.title(), formatScenario(part.carried)});
  }
  const std::string head = fmt::format(
      "<title>{}</title>\n<style>\n{}</style>\n{}{}<script type=\"module\">\n{}</script>",
      escapedForHtml(title), resource("resources/page/page.css"), elementWith(carried),
      jsonElement("rotorlab-data", data.dump(-1, ' ', true, Json::error_handler_t::replace)), playerScript());
  constexpr std::string_view placeholder = "<!-- head -->";
  std::string page = resource("resources/page/page.html");
  return page.replace(page.find(placeholder), placeholder.size(), head);
}

std::size_t playerBytes() {
  return playerScript().size() + resource("resources/page/page.css").size() + shadersOfPage().dump().size();
}

}  // namespace rotorlab
