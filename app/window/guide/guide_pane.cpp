#include "app/window/guide/guide_pane.h"

#include <QBoxLayout>
#include <QEvent>
#include <QLabel>
#include <QPushButton>
#include <QTextBrowser>
#include <algorithm>

#include <fmt/core.h>
#include <QResizeEvent>
#include "app/qt/lesson_text.h"
#include "app/qt/qt_text.h"
#include "app/qt/theme.h"
#include "core/support/emphasis.h"
#include "core/support/text.h"
#include "lib/catalog/scenarios.h"
#include "lib/lesson/storyboard.h"

namespace rotorlab {
namespace {

QString paragraphsOf(const std::string& text) {
  return qt(htmlOf(text)).replace(0, 3, "<p style='margin-top:2px'>");
}

/// A button whose text wraps, which QPushButton's own does not.
class ChoiceButton final : public QPushButton {
 public:
  explicit ChoiceButton(const QString& html) {
    auto* label = new QLabel(html);
    label->setTextFormat(Qt::RichText);
    label->setWordWrap(true);
    label->setAttribute(Qt::WA_TransparentForMouseEvents);
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(8, 3, 6, 3);
    row->addWidget(label);
    setObjectName("choice");
    setFocusPolicy(Qt::TabFocus);
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  }

  QSize sizeHint() const override { return layout()->sizeHint(); }
  QSize minimumSizeHint() const override { return {1, 1}; }
};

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
      otherView_(new QPushButton),
      title_(new QLabel),
      text_(new QTextBrowser),
      choices_(new QWidget),
      buttons_(new QWidget),
      back_(new QPushButton("Back")),
      next_(new QPushButton) {
  gallery_->setObjectName("open-gallery");
  gallery_->setToolTip(tooltip("Choose another scenario, or a guided lesson.", "Key: Ctrl+G"));
  otherView_->setObjectName("other-view");
  otherView_->setToolTip(tooltip(
      "The simple view has a few controls. The other has every parameter, the equations and the devices.",
      "Key: Ctrl+U"));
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
  for (QWidget* control : std::initializer_list<QWidget*>{gallery_, otherView_, text_, back_, next_})
    control->setFocusPolicy(Qt::TabFocus);

  auto* row = new QHBoxLayout(buttons_);
  row->setContentsMargins(0, 0, 0, 0);
  row->addWidget(back_);
  row->addWidget(next_, 1);
  auto* column = new QVBoxLayout(this);
  column->setContentsMargins(10, 8, 8, 8);
  column->setSpacing(7);
  auto* top = new QBoxLayout(QBoxLayout::LeftToRight);
  top->setObjectName("guide-top");
  top->addWidget(gallery_, 1);
  top->addWidget(otherView_);
  auto* list = new QVBoxLayout(choices_);
  list->setContentsMargins(0, 0, 0, 0);
  list->setSpacing(4);
  column->addLayout(top);
  column->addWidget(title_);
  column->addWidget(text_, 1);
  column->addWidget(choices_);
  column->addWidget(buttons_);
  text_->setMinimumHeight(3 * fontMetrics().height());
  text_->installEventFilter(this);
  setMinimumWidth(fontMetrics().averageCharWidth() * 30);

  connect(gallery_, &QPushButton::clicked, this, &GuidePane::galleryRequested);
  connect(back_, &QPushButton::clicked, &lesson, &LessonController::back);
  connect(next_, &QPushButton::clicked, this, &GuidePane::goOn);
  connect(otherView_, &QPushButton::clicked, this, &GuidePane::otherViewRequested);
  connect(&controller, &RunController::lessonRewritten, this, &GuidePane::refresh);
  connect(text_, &QTextBrowser::anchorClicked, this,
          [this](const QUrl& name) { controller_->open(loadScenario(name.toString().toStdString())); });
  connect(&lesson, &LessonController::changed, this, &GuidePane::refresh);
  buttons_->hide();
}

void GuidePane::setManner(Manner manner) {
  manner_ = manner;
  for (QWidget* button : {gallery_, otherView_}) button->setVisible(manner != Manner::Presenting);
  otherView_->setText(manner == Manner::Full ? "Simple View" : "All Controls");
  findChild<QBoxLayout*>("guide-top")
      ->setDirection(manner == Manner::Full ? QBoxLayout::TopToBottom : QBoxLayout::LeftToRight);
  refresh();
}

void GuidePane::goOn() {
  if (lesson_->canGoOn()) {
    lesson_->next();
  } else if (const Scenario* following = lessonAfter(controller_->current()->base)) {
    controller_->open(*following);
  } else {
    emit galleryRequested();
  }
}

bool GuidePane::eventFilter(QObject* /*watched*/, QEvent* event) {
  const bool hasPicture = lesson_->step() != nullptr && !lesson_->step()->picture.empty();
  if (event->type() != QEvent::Resize) return false;
  // A picture is made for one width.
  const bool needsPicture =
      hasPicture && dynamic_cast<QResizeEvent&>(*event).oldSize().width() != text_->width();
  QMetaObject::invokeMethod(this, needsPicture ? &GuidePane::refresh : &GuidePane::fitType,
                            Qt::QueuedConnection);
  return false;
}

/// Nobody scrolls during a lecture, so the type shrinks a little if that makes the text fit.
void GuidePane::fitType() {
  const double smallest =
      manner_ == Manner::Full ? points_ : std::max(0.65 * points_, 0.95 * font().pointSizeF());
  const std::unique_ptr<QTextDocument> trial(text_->document()->clone());
  trial->setTextWidth(text_->width() - 2);
  QFont type = font();
  for (type.setPointSizeF(points_); type.pointSizeF() > smallest;
       type.setPointSizeF(type.pointSizeF() - 0.5)) {
    trial->setDefaultFont(type);
    if (trial->size().height() <= text_->height() - 2) break;
  }
  text_->setFont(type);
}

void GuidePane::changeEvent(QEvent* event) {
  if (event->type() == QEvent::PaletteChange)
    QMetaObject::invokeMethod(this, &GuidePane::refresh, Qt::QueuedConnection);
}

QString GuidePane::linksFrom(const Scenario& scenario) const {
  QStringList links;
  for (const GallerySection& section : gallery()) {
    if (manner_ != Manner::Full ||
        std::ranges::count(section.scenarios, scenario.origin, &Scenario::name) == 0)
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
  const std::string seen = scenario.description.substr(0, gap);
  const std::string toTry = scenario.description.substr(std::min(gap + 2, scenario.description.size()));
  if (manner_ != Manner::Full) {
    html = paragraphsOf(description.presentation.about + (seen.empty() ? "" : " ") + seen);
    if (manner_ == Manner::Simple) add("What to try", toTry);
    return html;
  }
  add("What you see", description.presentation.about + "\n\n" + seen);
  add("What to try", toTry);
  add("Equations", scenario.equations.empty() ? description.presentation.equations : scenario.equations);
  add("Paper", scenario.paper.empty() ? description.presentation.paper : scenario.paper);
  return html + linksFrom(scenario);
}

QString GuidePane::stepText(const LessonStep& step) const {
  const auto& files = controller_->current()->experiment.scenario.data;
  const QString picture = pictureHtml(
      *text_->document(), files.contains(step.picture) ? files.at(step.picture) : nullptr,
      {width() - 45, window()->height() / (manner_ == Manner::Simple && step.isQuestion() ? 5 : 3)});
  const QString count = QString("Step %1 of %2").arg(lesson_->index() + 1).arg(lesson_->steps().size());
  if (!step.isQuestion() || lesson_->phase() != LessonController::Phase::Played)
    return captioned(count, paragraphsOf(step.text) + picture);
  const char* verdict = lesson_->choice() == step.answer ? "Right." : "Not quite.";
  return captioned(count, paragraphsOf(fmt::format(
                              "{}\n\n**{}{}The answer is {}.** {}", split(step.text, '\n').back(),
                              lesson_->choice() == 0 ? "" : verdict, lesson_->choice() == 0 ? "" : " ",
                              letterOfChoice(step.answer - 1), step.explanation)) +
                              picture);
}

void GuidePane::refreshChoices(const QFont& type) {
  for (QWidget* old : choices_->findChildren<QWidget*>(Qt::FindDirectChildrenOnly)) {
    // One of them may be in the middle of its click.
    old->setObjectName("");
    old->hide();
    old->deleteLater();
  }
  const LessonStep* step = lesson_->step();
  choices_->setVisible(step != nullptr && step->isQuestion());
  const bool isRevealed = lesson_->phase() == LessonController::Phase::Played;
  for (std::size_t number = 1; step != nullptr && number <= step->choices.size(); ++number) {
    const bool isRight = isRevealed && number == step->answer;
    const bool isChosen = number == lesson_->choice();
    // The other choices give their room to the explanation.
    if (isRevealed && !isRight && !isChosen) continue;
    const char* sign = isRight ? " ✓" : " ✗";
    auto* button =
        new ChoiceButton(qt(fmt::format("<b>{}{}</b>&nbsp; {}", letterOfChoice(number - 1),
                                        isRevealed ? sign : "", inlineHtmlOf(step->choices[number - 1]))));
    button->setAccessibleName(qt(step->choices[number - 1]));
    button->findChild<QLabel*>()->setFont(type);
    if (isRight || isChosen) button->setProperty("verdict", isRight ? "right" : "chosen");
    connect(button, &QPushButton::clicked, this, [this, number] { lesson_->answer(number); });
    choices_->layout()->addWidget(button);
  }
}

void GuidePane::refreshButtons() {
  const LessonStep& step = *lesson_->step();
  const bool isWaiting = lesson_->phase() == LessonController::Phase::Waiting;
  next_->setText(isWaiting && (step.click || !step.press.empty() || !step.set.empty()) ? "Do It for Me"
                                                                                       : "Next");
  if (isWaiting && step.isQuestion()) next_->setText("Show Me");
  if (lesson_->isPlaying()) next_->setText("Skip Ahead");
  if (!lesson_->canGoOn())
    next_->setText(lessonAfter(controller_->current()->base) != nullptr ? "Next Lesson" : "More Lessons");
  back_->setEnabled(lesson_->index() > 0 || !isWaiting);
}

void GuidePane::refresh() {
  const RunSetup* setup = controller_->current();
  if (setup == nullptr) return;
  const LessonStep* step = lesson_->step();
  const bool isPresenting = manner_ == Manner::Presenting;
  const double usual = font().pointSizeF();
  const double large = std::max(1.6, window()->height() / 400.0) * usual;
  const auto typeOf = [this](double points, bool isBold) {
    QFont own = font();
    own.setPointSizeF(points);
    own.setBold(isBold);
    return own;
  };
  points_ = step != nullptr || manner_ == Manner::Simple ? 1.2 * usual : usual;
  if (isPresenting) points_ = large * (step != nullptr ? 1 : 0.8);
  title_->setFont(typeOf(isPresenting ? large : 1.3 * usual, true));
  for (QWidget* button : {back_, next_}) button->setFont(typeOf(isPresenting ? 0.75 * large : usual, false));

  title_->setText(qt(setup->base.title.empty() ? setup->base.name : setup->base.title));
  buttons_->setVisible(step != nullptr);
  refreshChoices(typeOf(0.87 * points_, false));
  if (step != nullptr) refreshButtons();
  text_->setHtml(step == nullptr
                     ? aboutText(*setup)
                     : stepText(*step) + (lesson_->canGoOn() ? QString() : linksFrom(setup->base)));
  fitType();
}

}  // namespace rotorlab
