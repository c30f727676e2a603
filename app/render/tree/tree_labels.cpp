#include "app/render/tree/tree_labels.h"

#include <glm/common.hpp>

#include "core/support/text.h"

namespace rotorlab {
namespace {

/// Broken at spaces, and cut with an ellipsis if it would take more lines.
std::vector<std::string> brokenIntoLines(const std::string& text, std::size_t letters,
                                         std::size_t mostLines) {
  std::vector<std::string> lines;
  for (const std::string& word : split(text, ' ')) {
    if (!lines.empty() && lines.back().size() + 1 + word.size() <= letters) {
      lines.back() += " " + word;
    } else if (lines.size() < mostLines && word.size() <= letters + 1) {
      lines.push_back(word);
    } else {
      if (!lines.empty()) lines.back() += "...";
      break;
    }
  }
  return lines;
}

void labelBox(Canvas& canvas, const Box& box, const Tree::Caption& caption, bool isLeaf, double scale) {
  const Pixel size = box.size() / scale;
  const double band = isLeaf ? size.y : 0.18 * size.y;
  if (size.x < 34 || band < 15) return;
  // The type shrinks until the first object fits on a line.
  const auto firstWord = static_cast<double>(std::min(caption.contents.find(' '), caption.contents.size()));
  const double font =
      std::clamp(std::min(size.x / std::max(8.0, 0.7 * firstWord + 2), band / 1.7), 10.0, 17.0);
  const double line = 1.3 * font;
  const double margin = std::min(9.0, size.x / 12);
  const double tagWidth = 0.62 * font * static_cast<double>(caption.tag.size());
  const double firstLine = box.high.y - std::min(band / 2, 0.5 * line + 4) * scale;
  canvas.text(caption.tag, {box.high.x - margin * scale, firstLine},
              {.size = font * scale, .colour = theme().dimText, .align = Canvas::Align::Right});
  const double room = std::max(size.x - 2 * margin - (isLeaf ? 0 : tagWidth) - font, 0.0);
  std::vector<std::string> lines =
      brokenIntoLines(caption.contents, static_cast<std::size_t>(std::min(room / (0.58 * font), 200.0)),
                      static_cast<std::size_t>(std::clamp(
                          isLeaf ? (band - 8) / line - 1 : std::max(band / line, 1.0), 0.0, 30.0)));
  // A membrane whose objects do not fit must not look empty.
  if (lines.empty() && !caption.contents.empty()) lines = {"..."};
  Pixel place = isLeaf ? box.middle() + Pixel(0, line * scale * (static_cast<double>(lines.size()) / 2 - 0.8))
                       : Pixel(box.low.x + margin * scale, firstLine);
  for (const std::string& text : lines) {
    canvas.text(text, place,
                {.size = font * scale, .align = isLeaf ? Canvas::Align::Centre : Canvas::Align::Left});
    place.y -= line * scale;
  }
}

void labelBoxes(Canvas& canvas, const TreeCamera& camera, const Tree& tree, double scale) {
  const auto inFrame = [&](std::uint32_t index) {
    const Box box = camera.boxOf(index);
    return Box{box.low - camera.frame().low, box.high - camera.frame().low};
  };
  for (const auto& [index, caption] : tree.captions) {
    const Box box = inFrame(index);
    const bool isSeen = box.high.x > 0 && box.high.y > 0 && box.low.x < camera.frame().size().x &&
                        box.low.y < camera.frame().size().y;
    if (isSeen && box.size().x < 20 * camera.frame().size().x)
      labelBox(canvas, box, caption, tree.hierarchy->now[index].size == 1, scale);
  }
  if (tree.picked == noIndex) return;
  const Pixel low = glm::max(inFrame(tree.picked).low - 2.5 * scale, -10.0);
  const Pixel high = glm::min(inFrame(tree.picked).high + 2.5 * scale, camera.frame().size() + 10.0);
  if (low.x > high.x || low.y > high.y) return;
  const std::array<Pixel, 5> corners = {low, {high.x, low.y}, high, {low.x, high.y}, low};
  for (std::size_t i = 0; i < 4; ++i)
    canvas.line(std::span(corners).subspan(i, 2), 1.4 * scale, theme().text);
}

void labelPedigree(Canvas& canvas, const TreeCamera& camera, const Tree& tree, double scale) {
  const Pedigree& pedigree = *tree.pedigree;
  const Pixel origin = camera.frame().low;
  for (const auto& [index, caption] : tree.captions) {
    if (camera.pixelsALeaf() < 26 * scale) break;
    canvas.text(caption.tag, camera.pixelOf({1.0 * index}) - origin - Pixel(0, 25 * scale),
                {.size = 13 * scale, .align = Canvas::Align::Centre});
  }
  if (tree.picked == noIndex) return;
  Pixel from = camera.pixelOf({1.0 * tree.picked}) - origin;
  const double radius = std::clamp(0.38 * camera.pixelsALeaf(), 2 * scale, 11 * scale) + 3 * scale;
  canvas.ring(from, radius, 1.5 * scale, theme().text);
  const auto drawTo = [&](double across, double row) {
    const Pixel to = Pixel(across, camera.heightOf(row)) - origin;
    if (to != from) canvas.line(std::array{from, to}, 1.4 * scale, theme().text);
    from = to;
  };
  for (std::uint32_t index = pedigree.branchOfLiving[tree.picked]; index != noIndex;
       index = pedigree.branches[index].parent) {
    const Branch& branch = pedigree.branches[index];
    if (branch.ended != noIndex) drawTo(camera.acrossOf(branch), branch.ended - 1.0);
    drawTo(camera.acrossOf(branch), branch.parent == noIndex ? -0.5 : branch.born);
  }
}

}  // namespace

void drawTreeLabels(Canvas& canvas, const TreeCamera& camera, const Tree& tree, double scale) {
  (camera.showsPedigree() ? labelPedigree : labelBoxes)(canvas, camera, tree, scale);
}

void drawStepAxis(Canvas& canvas, const TreeCamera& camera, const Pedigree& pedigree, double scale) {
  const Box& frame = camera.frame();
  const std::size_t rows = pedigree.rowSteps.size();
  const auto stride = static_cast<std::size_t>(static_cast<double>(rows) * 18 * scale / frame.size().y) + 1;
  for (std::size_t row = (rows - 1) % stride; row < rows; row += stride) {
    const double y = std::round(camera.heightOf(static_cast<double>(row)));
    canvas.box({{frame.low.x - 4 * scale, y}, {frame.high.x, y + 1}}, theme().dimText.faded(0.12));
    canvas.text(std::to_string(pedigree.rowSteps[row]), {frame.low.x - 8 * scale, y},
                {.size = 12 * scale, .colour = theme().dimText, .align = Canvas::Align::Right});
  }
  canvas.text(
      "Steps with a division or dissolution", {frame.low.x - 44 * scale, frame.middle().y},
      {.size = 12 * scale, .colour = theme().dimText, .align = Canvas::Align::Centre, .upright = true});
}

}  // namespace rotorlab
