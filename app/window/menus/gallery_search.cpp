#include "app/window/menus/gallery_search.h"

#include <QRegularExpression>
#include <algorithm>
#include "app/qt/qt_text.h"

namespace rotorlab {

namespace {

/// Each word has a space before it.
QString searchable(const QString& text) {
  static const QRegularExpression between("[^\\w]+");
  return " " +
         text.normalized(QString::NormalizationForm_D)
             .removeIf([](QChar letter) { return letter.isMark() || letter == '-'; })
             .toCaseFolded()
             .replace("ae", "e")
             .replace("iz", "is")
             .replace(between, " ") +
         " ";
}

/// 0 if a word is missing.
int scoreOf(const Scenario& scenario, const std::string& heading, const QStringList& words) {
  std::string rest = heading + " " + scenario.description;
  for (const LessonStep& step : scenario.steps) rest += " " + step.text + " " + step.explanation;
  // "Beeler-Reuter" is found as one word and as two.
  const auto bothWays = [](const std::string& text) {
    return searchable(qt(text)) + searchable(qt(text).replace('-', ' '));
  };
  const std::array<std::pair<QString, int>, 4> texts = {
      {{bothWays(scenario.title), 1000},
       {bothWays(scenario.keywords + " " + scenario.name), 100},
       {bothWays(scenario.summary), 10},
       {bothWays(rest), 1}}};
  int score = 0;
  for (const QString& word : words) {
    // "AF" must not find "after".
    const QString sought = " " + word + (word.size() < 3 ? " " : "");
    const auto* found =
        std::ranges::find_if(texts, [&](const auto& text) { return text.first.contains(sought); });
    if (found == texts.end()) return 0;
    score += found->second;
  }
  // "P system" means the phrase, and not the P wave of a conduction system.
  const bool hasPhrase = words.size() > 1 && std::ranges::any_of(texts, [&](const auto& text) {
                           return text.first.contains(" " + words.join(' '));
                         });
  return score + (hasPhrase ? 500 : 0);
}

}  // namespace

std::vector<const Scenario*> searchGallery(const QString& query) {
  const QStringList words = searchable(query).split(' ', Qt::SkipEmptyParts);
  std::multimap<int, const Scenario*, std::greater<>> ranked;
  for (const GallerySection& section : gallery()) {
    for (const Scenario& scenario : section.scenarios) {
      if (const int score = scoreOf(scenario, section.heading, words); score > 0)
        ranked.emplace(score, &scenario);
    }
  }
  std::vector<const Scenario*> found;
  found.reserve(ranked.size());
  for (const auto& entry : ranked) found.push_back(entry.second);
  return found;
}

}  // namespace rotorlab
