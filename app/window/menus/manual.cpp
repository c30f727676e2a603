#include "app/window/menus/manual.h"

#include <QCoreApplication>
#include <QDir>
#include <QGridLayout>
#include <QImage>
#include <QPushButton>
#include <QTextBrowser>
#include "core/support/errors.h"

namespace rotorlab {

namespace {

/// The first page, beside an installed program or above the folder of a build.
QUrl manualUrl() {
  for (const char* folder : {"/../share/doc/rotorlab", "/.."}) {
    const QDir place(QCoreApplication::applicationDirPath() + folder);
    if (place.exists("docs/tour.md"))
      return QUrl::fromLocalFile(QDir::cleanPath(place.filePath("README.md")));
  }
  throw RunError(
      "The manual is not installed beside this program. It is the folder docs of Rotorlab's source.");
}

/// Qt shows pictures at their own size, which may be wider than the page.
class ManualPages final : public QTextBrowser {
 public:
  QVariant loadResource(int type, const QUrl& name) override {
    QVariant resource = QTextBrowser::loadResource(type, name);
    if (type != QTextDocument::ImageResource) return resource;
    const QImage image = QImage::fromData(resource.toByteArray());
    return image.isNull() ? resource
                          : image.scaledToWidth(std::min(image.width(), 800), Qt::SmoothTransformation);
  }
};

}  // namespace

ManualDialog::ManualDialog(QWidget& window) : QDialog(&window) {
  const QUrl first = manualUrl();
  setWindowTitle("Rotorlab's Manual");
  setAttribute(Qt::WA_DeleteOnClose);
  auto* pages = new ManualPages;
  pages->setObjectName("manual-pages");
  pages->setAccessibleName("Manual");
  pages->setOpenExternalLinks(true);
  pages->setSource(first);
  auto* back = new QPushButton("Back");
  auto* contents = new QPushButton("Contents");
  back->setEnabled(false);
  connect(back, &QPushButton::clicked, pages, &QTextBrowser::backward);
  connect(pages, &QTextBrowser::backwardAvailable, back, &QWidget::setEnabled);
  connect(contents, &QPushButton::clicked, pages, [pages, first] {
    pages->setSource(first);
    pages->moveCursor(QTextCursor::End);
  });
  pages->setSource(first.resolved(QUrl("docs/tour.md")));
  auto* grid = new QGridLayout(this);
  grid->addWidget(back, 0, 0);
  grid->addWidget(contents, 0, 1);
  grid->addWidget(pages, 1, 0, 1, 3);
  grid->setColumnStretch(2, 1);
  resize(880, window.height() - 60);
}

}  // namespace rotorlab
