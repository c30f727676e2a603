#pragma once

#include <QSize>
#include <QString>
#include <memory>
#include <string>

class QTextDocument;

namespace rotorlab {

/// HTML for a lesson's picture, scaled down to fit `room`. The picture becomes a resource of the document, so
/// nothing is ever loaded by name. Empty if there is no picture.
QString pictureHtml(QTextDocument& document, const std::shared_ptr<const std::string>& bytes, QSize room);

}  // namespace rotorlab
