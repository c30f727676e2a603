#include "app/window/guide/guide_pane.h"

#include <QBoxLayout>
#include <QEvent>
#include <QLabel>
#include <QPushButton>
#include <QTextBrowser>
#include <algorithm>

#include "app/qt/qt_text.h"
#include "app/qt/theme.h"
#include "lib/catalog/scenarios.h"

namespace rotorlab {
namespace {

QString paragraphsOf(const std::string& text) {
  return "<p style='margin-top:2px'>" +
         qt(text).toHtmlEscaped().replace("\n\n", "</p><p>").replace("\n", "<br>") + "</p>";
}

QString captioned(const QString& caption, const QString& html) {
  return QString("<p style='margin-bottom:0; font-weight:bold; color:%1'>%2</p>")
             .arg(toQt(theme().dimText).name(), caption) +
         html;
}

}  // namespace

GuidePane::GuidePane(RunController& controller, LessonController& lesson)
    : controller_(&controller),
      lesson_(&lesson),
      gallery_(new QPushButton(icon("gallery"), " Gallery and Lessons")),
      title_(new QLabel),
      text_(new QTextBrowser),
      buttons_(new QWidget),
      back_(new QPushButton("Back")),
      next_(new QPushButton) {
  gallery_->setObjectName("open-gallery");
  gallery_->setToolTip(tooltip("Choose another scenario, or a guided lesson.", "Key: Ctrl+G"));
  title_->setObjectName("title");
  title_->setTextFormat(Qt::PlainText);
  title_->setWordWrap(true);
  text_->setObjectName("guide");
  text_->setAccessibleName("About this scenario");
  text_->setOpenLinks(false);
  text_->document()->setDocumentMargin(0);
  back_->setObjectName("lesson-back");
  back_->setToolTip(tooltip("Go back a step.", "Key: Page Up"));
  next_->setObjectName("lesson-next");
  next_->setToolTip(tooltip("Go on. Whatever the step asks for is done for you.", "Key: Page Down"));
  for (QWidget* control : std::initializer_list<QWidget*>{gallery_, text_, back_, next_})
    control->setFocusPolicy(Qt::TabFocus);

  auto* row = new QHBoxLayout(buttons_);
  row->setContentsMargins(0, 0, 0, 0);
  row->addWidget(back_);
  row->addWidget(next_, 1);
  auto* column = new QVBoxLayout(this);
  column->setContentsMargins(10, 8, 8, 8);
  column->setSpacing(10);
  column->addWidget(gallery_);
  column->addWidget(title_);
  column->addWidget(buttons_);
  column->addWidget(text_, 1);
  setMinimumWidth(fontMetrics().averageCharWidth() * 30);

  connect(gallery_, &QPushButton::clicked, this, &GuidePane::galleryRequested);
  connect(back_, &QPushButton::clicked, &lesson, &LessonController::back);
  connect(next_, &QPushButton::clicked, &lesson, &LessonController::next);
  connect(text_, &QTextBrowser::anchorClicked, this,
          [this](const QUrl& name) { controller_->open(loadScenario(name.toString().toStdString())); });
  connect(&lesson, &LessonController::changed, this, &GuidePane::refresh);
  buttons_->hide();
}

void GuidePane::setPresenting(bool isPresenting) {
  isPresenting_ = isPresenting;
  gallery_->setVisible(!isPresenting);
  refresh();
}

void GuidePane::changeEvent(QEvent* event) {
  if (event->type() == QEvent::PaletteChange)
    QMetaObject::invokeMethod(this, &GuidePane::refresh, Qt::QueuedConnection);
}

QString GuidePane::linksFrom(const Scenario& scenario) const {
  QStringList links;
  for (const GallerySection& section : gallery()) {
    if (isPresenting_ || std::ranges::count(section.scenarios, scenario.origin, &Scenario::name) == 0)
      continue;
    for (const Scenario& other : section.scenarios) {
      if (other.name != scenario.origin)
        links << QString("<a style='text-decoration:none' href='%1'>%2</a>")
                     .arg(qt(other.name), qt(other.title).toHtmlEscaped());
    }
  }
  return links.isEmpty() ? QString()
                         : captioned("See also", "<p style='margin-top:2px; line-height:125%'>" +
                                                     links.join("<br>") + "</p>");
}

QString GuidePane::aboutText(const RunSetup& setup) const {
  const Scenario& scenario = setup.base;
  const Description& description = setup.experiment.description();
  const std::size_t gap = std::min(scenario.description.find("\n\n"), scenario.description.size());
  QString html;
  const auto add = [&](const char* caption, const std::string& text) {
    if (!text.empty()) html += captioned(caption, paragraphsOf(text));
  };
  add("What you see", scenario.description.substr(0, gap));
  if (!isPresenting_)
    add("What to try", scenario.description.substr(std::min(gap + 2, scenario.description.size())));
  add("Equations", scenario.equations.empty() ? description.presentation.equations : scenario.equations);
  add("Paper", scenario.paper.empty() ? description.presentation.paper : scenario.paper);
  return html + linksFrom(scenario);
}

void GuidePane::refresh() {
  const RunSetup* setup = controller_->current();
  if (setup == nullptr) return;
  const LessonStep* step = lesson_->step();
  const double usual = font().pointSizeF();
  const double large = std::max(1.6, window()->height() / 400.0) * usual;
  const double size = step != nullptr ? 1.2 * usual : usual;
  const auto setSize = [this](QWidget* widget, double points, bool isBold) {
    QFont own = font();
    own.setPointSizeF(points);
    own.setBold(isBold);
    widget->setFont(own);
  };
  setSize(title_, isPresenting_ ? large : 1.25 * usual, true);
  setSize(text_, isPresenting_ ? large * (step != nullptr ? 1 : 0.8) : size, false);
  for (QWidget* button : {back_, next_}) setSize(button, isPresenting_ ? 0.75 * large : usual, false);

  title_->setText(qt(setup->base.title.empty() ? setup->base.name : setup->base.title));
  buttons_->setVisible(step != nullptr);
  if (step == nullptr) {
    text_->setHtml(aboutText(*setup));
    return;
  }
  text_->setHtml(captioned(QString("Step %1 of %2").arg(lesson_->index() + 1).arg(lesson_->stepCount()),
                           paragraphsOf(step->text)) +
                 (lesson_->canGoOn() ? QString() : linksFrom(setup->base)));
  const bool asks = step->click || !step->press.empty() || !step->set.empty();
  next_->setText(asks ? "Do It for Me" : "Next");
  if (lesson_->isPlaying()) next_->setText("Skip Ahead");
  if (!lesson_->canGoOn()) next_->setText("The End");
  next_->setEnabled(lesson_->canGoOn());
  back_->setEnabled(lesson_->index() > 0 || lesson_->isPlaying());
}

}  // namespace rotorlab
