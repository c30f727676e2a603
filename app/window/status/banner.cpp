#include "app/window/status/banner.h"

#include <QEvent>
#include <QHBoxLayout>
#include <QLabel>
#include <QStyle>
#include <QToolButton>

#include <QDesktopServices>
#include <QPushButton>
#include <QUrl>
#include "app/qt/qt_text.h"

namespace rotorlab {

Banner::Banner(QWidget& window, QWidget& host)
    : QFrame(&window), host_(&host), label_(new QLabel), action_(new QPushButton) {
  setObjectName("banner");
  setAttribute(Qt::WA_NoMousePropagation);
  setCursor(Qt::ArrowCursor);
  label_->setTextFormat(Qt::PlainText);
  label_->setWordWrap(true);
  label_->setTextInteractionFlags(Qt::TextSelectableByMouse);
  auto* close = new QToolButton;
  close->setText("✕");
  close->setToolTip("Close this message");
  close->setAccessibleName("Close this message");
  auto* row = new QHBoxLayout(this);
  row->setContentsMargins(12, 7, 6, 7);
  row->addWidget(label_, 1);
  row->addWidget(action_);
  row->addWidget(close, 0, Qt::AlignTop);
  action_->setObjectName("banner-action");
  life_.setSingleShot(true);
  connect(close, &QToolButton::clicked, this, &QWidget::hide);
  connect(&life_, &QTimer::timeout, this, &QWidget::hide);
  host.installEventFilter(this);
  hide();
}

void Banner::announce(const Notice& notice) {
  constexpr int millisecondsALetter = 60;
  if (isVisible() && text() == qt(notice.text)) return;
  label_->setText(qt(notice.text).left(1500));
  action_->hide();
  if (!notice.file.empty()) {
    setAction("Open", [this, file = qt(notice.file)] {
      if (!QDesktopServices::openUrl(QUrl::fromLocalFile(file)))
        announce({"No program is set up to open " + file.toStdString(), true});
    });
  }
  setProperty("error", notice.isError);
  style()->unpolish(this);
  style()->polish(this);
  life_.stop();
  if (!notice.isError)
    life_.start(std::min(
        (notice.file.empty() ? 3000 : 12'000) + millisecondsALetter * static_cast<int>(label_->text().size()),
        15'000));
  place();
  setVisible(!notice.text.empty());
}

void Banner::offer(const std::string& text, const QString& label, const std::function<void()>& work) {
  announce({text});
  life_.stop();
  setAction(label, work);
  place();
}

void Banner::setAction(const QString& label, const std::function<void()>& work) {
  action_->setText(label);
  action_->show();
  disconnect(action_, nullptr, this, nullptr);
  connect(action_, &QPushButton::clicked, this, [this, work] {
    hide();
    work();
  });
}

QString Banner::text() const {
  return isHidden() ? QString() : label_->text();
}

bool Banner::eventFilter(QObject* /*watched*/, QEvent* event) {
  if (event->type() == QEvent::Resize || event->type() == QEvent::Move) place();
  return false;
}

void Banner::place() {
  const QRect room(host_->mapTo(parentWidget(), QPoint()), host_->size());
  const int wanted =
      std::min({fontMetrics().horizontalAdvance(label_->text()) + (action_->isHidden() ? 70 : 180),
                room.width() - 12, 900});
  const int height = heightForWidth(wanted);
  setGeometry(room.center().x() - wanted / 2, std::max(0, room.bottom() - 5 - height), wanted, height);
  raise();
}

}  // namespace rotorlab
