#pragma once

#include <QImage>

#include "lib/formats/picture.h"

namespace rotorlab {

QImage imageOf(const Picture& picture);
Picture pictureOf(const QImage& image);

}  // namespace rotorlab
