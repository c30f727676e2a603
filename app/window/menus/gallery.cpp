#include "app/window/menus/gallery.h"

#include <QApplication>
#include <QGridLayout>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QScrollArea>
#include <algorithm>

#include "app/qt/qt_text.h"
#include "app/window/menus/gallery_search.h"
#include "core/support/resources.h"

namespace rotorlab {
namespace {

constexpr QSize thumbnailSize(208, 124);
constexpr int cardPitch = thumbnailSize.width() + 22;

}  // namespace

Gallery::Gallery(QWidget& window)
    : QDialog(&window),
      search_(new QLineEdit),
      scroller_(new QScrollArea),
      columns_(std::clamp((window.width() - 110) / cardPitch, 1, 7)) {
  setWindowTitle("Gallery and Lessons");
  search_->setPlaceholderText(R"(Search, as for "reentry", "ECG" or "long QT")");
  search_->setAccessibleName("Search");
  search_->setClearButtonEnabled(true);
  scroller_->setWidgetResizable(true);
  scroller_->setFocusPolicy(Qt::NoFocus);
  scroller_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  auto* column = new QVBoxLayout(this);
  column->addWidget(search_);
  column->addWidget(scroller_);
  resize(columns_ * cardPitch + 50, window.height() - 70);

  connect(search_, &QLineEdit::textChanged, this, &Gallery::fill);
  connect(search_, &QLineEdit::returnPressed, this, [this] {
    if (auto* first = scroller_->widget()->findChild<QPushButton*>()) first->click();
  });
  connect(qApp, &QApplication::focusChanged, this, [this](QWidget* /*old*/, QWidget* now) {
    if (now != nullptr && now->objectName() == "card") scroller_->ensureWidgetVisible(now);
  });
  fill();
}

QPushButton* Gallery::cardFor(const Scenario& scenario) {
  auto* card = new QPushButton;
  card->setObjectName("card");
  card->setAccessibleName(qt(scenario.title));
  card->setAccessibleDescription(qt(scenario.summary));
  card->setToolTip(tooltip(scenario.name));
  card->setCursor(Qt::PointingHandCursor);
  card->setFixedSize(thumbnailSize + QSize(12, 6 * fontMetrics().height() + 10));

  QPixmap picture;
  picture.loadFromData(
      QByteArray::fromStdString(findResource("resources/thumbnails/" + scenario.name + ".jpg").value_or("")));
  auto* thumbnail = new QLabel;
  thumbnail->setPixmap(picture);
  thumbnail->setScaledContents(true);
  thumbnail->setFixedSize(thumbnailSize);
  auto* title = new QLabel("<b>" + qt(scenario.title).toHtmlEscaped() + "</b>");
  title->setWordWrap(true);
  auto* summary = new QLabel((scenario.steps.empty() ? "" : "Lesson. ") + qt(scenario.summary));
  summary->setObjectName("aside");
  summary->setWordWrap(true);
  summary->setAlignment(Qt::AlignTop);
  auto* column = new QVBoxLayout(card);
  column->setContentsMargins(6, 6, 6, 4);
  column->setSpacing(3);
  column->addWidget(thumbnail);
  column->addWidget(title);
  column->addWidget(summary, 1);
  connect(card, &QPushButton::clicked, this, [this, name = scenario.name] {
    chosen_ = name;
    accept();
  });
  return card;
}

void Gallery::fill() {
  auto* content = new QWidget;
  auto* grid = new QGridLayout(content);
  grid->setContentsMargins(0, 0, 0, 0);
  grid->setSpacing(10);
  int row = 0;
  const auto addSection = [&](const std::string& title, const std::vector<const Scenario*>& scenarios) {
    auto* heading = new QLabel(qt(title));
    heading->setObjectName("heading");
    grid->addWidget(heading, row++, 0, 1, columns_);
    int count = 0;
    for (const Scenario* scenario : scenarios) {
      grid->addWidget(cardFor(*scenario), row + count / columns_, count % columns_);
      ++count;
    }
    row += (count + columns_ - 1) / columns_;
  };
  if (search_->text().trimmed().isEmpty()) {
    for (const GallerySection& section : gallery()) {
      std::vector<const Scenario*> all(section.scenarios.size());
      std::ranges::transform(section.scenarios, all.begin(),
                             [](const Scenario& scenario) { return &scenario; });
      addSection(section.heading, all);
    }
  } else {
    const std::vector<const Scenario*> found = searchGallery(search_->text());
    addSection(found.empty() ? "No matches. Try a wider word, such as drug, block or tachycardia."
                             : "Best matches first",
               found);
  }
  grid->setRowStretch(row, 1);
  grid->setColumnStretch(columns_ - 1, 1);
  for (int index = 0; index < grid->count(); ++index) {
    if (grid->itemAt(index)->widget()->objectName() == "card")
      grid->itemAt(index)->setAlignment(Qt::AlignLeft);
  }
  scroller_->setWidget(content);
}

}  // namespace rotorlab
