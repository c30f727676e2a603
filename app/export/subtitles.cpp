#include "app/export/subtitles.h"

#include <fmt/core.h>
#include <QTextBoundaryFinder>
#include <cmath>
#include "app/qt/qt_text.h"
#include "core/support/emphasis.h"

namespace rotorlab {

namespace {

std::string timestampOf(double seconds) {
  const long milliseconds = std::lround(1000 * seconds);
  return fmt::format("{:02}:{:02}:{:02}.{:03}", milliseconds / 3'600'000, milliseconds / 60'000 % 60,
                     milliseconds / 1000 % 60, milliseconds % 1000);
}

}  // namespace

std::string formatWebVtt(const std::vector<Subtitle>& subtitles) {
  std::string file = "WEBVTT\n";
  for (const Subtitle& subtitle : subtitles) {
    const QString text = qt(subtitle.text);
    const auto timeAt = [&](qsizetype position) {
      return timestampOf(std::lerp(subtitle.from, subtitle.to,
                                   static_cast<double>(position) / static_cast<double>(text.size())));
    };
    QTextBoundaryFinder sentences(QTextBoundaryFinder::Sentence, text);
    qsizetype start = 0;
    for (qsizetype end = sentences.toNextBoundary(); end > 0; end = sentences.toNextBoundary()) {
      const QString sentence = text.mid(start, end - start).simplified();
      // Emphasis that runs over two sentences keeps them together.
      if (sentence.isEmpty() || (end < text.size() && qt(inlineHtmlOf(sentence.toStdString())).contains('*')))
        continue;
      file +=
          fmt::format("\n{} --> {}\n{}\n", timeAt(start), timeAt(end), inlineHtmlOf(sentence.toStdString()));
      start = end;
    }
  }
  return file;
}

}  // namespace rotorlab
