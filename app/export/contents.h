#pragma once

#include <array>
#include <string>
#include <vector>

#include "lib/formats/picture.h"

namespace rotorlab {

/// What a picture or a movie shows besides the field.
struct Contents {
  struct Part {
    const char* name;
    const char* label;
    bool Contents::* isShown;
  };
  static const std::array<Part, 10>& parts();

  bool colourBar = true;
  bool time = true;
  bool scale = true;
  bool title = false;
  bool marks = true;
  bool clicks = true;
  bool charts = false;
  bool copy = true;
  bool labels = true;
  bool text = true;  ///< A lesson's movie has its steps' texts, pauses and views.

  /// Names are separated by commas. Throws InputError, at `origin`.
  void change(const std::string& names, bool isShown, const std::string& origin);
  std::string names(bool areShown) const;
};

/// Text takes the same share of a picture at every size.
double textScaleFor(Size size);

}  // namespace rotorlab
