#pragma once

#include "app/scene/canvas.h"

// The parts of a picture that say what it shows. `scale` is device pixels to a logical one.
namespace rotorlab {

/// To the right of the frame.
void drawColourBar(Canvas& canvas, const Box& frame, double scale, const FieldInfo& field,
                   const std::vector<Colour>& colours);

/// Under the frame.
void drawScaleBar(Canvas& canvas, const Box& frame, double scale, double pixelsPerUnit,
                  const std::string& unit);

/// Over the frame.
void drawHeading(Canvas& canvas, const Box& frame, double scale, const std::string& time,
                 const std::string& caption);

/// The distance between the contours of a field, and a caption that gives it.
double contourStep(const FieldInfo& field);
std::string contourCaption(const FieldInfo& field);

/// With as many decimals as a tick needs, and the unit.
std::string formatTime(double time, const Clock& clock);

/// The largest of 1, 2 or 5 times a power of ten that is not above `limit`.
double roundStepBelow(double limit);

}  // namespace rotorlab
