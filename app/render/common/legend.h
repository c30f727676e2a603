#pragma once

#include "app/render/common/canvas.h"

// The parts of a picture that say what it shows. `scale` is device pixels to a logical one.
namespace rotorlab {

/// Where the colour bar goes, to the right of the frame.
Box colourBarBox(const Box& frame, double scale);
void drawColourBar(Canvas& canvas, const Box& frame, double scale, const FieldInfo& field,
                   const std::vector<Colour>& colours);

/// The handles of isosurfaces, at shares of the colour bar.
void drawLevels(Canvas& canvas, const Box& frame, double scale, const FieldInfo& field,
                const std::vector<double>& shares);

/// Round values for a colour bar, about so many.
std::vector<double> ticksOf(const FieldInfo& field, double count);

/// Draws under the frame.
void drawScaleBar(Canvas& canvas, const Box& frame, double scale, double pixelsPerUnit,
                  const std::string& unit, bool liesOnField = false);

/// Draws above the frame.
void drawHeading(Canvas& canvas, const Box& frame, double scale, const std::string& time,
                 const std::string& caption);

/// The distance between the contours of a field, or 0 if it has none, and a caption that gives it.
double contourStep(const FieldInfo& field);
std::string contourCaption(const FieldInfo& field);

/// "t = 2.5 ms", with as many decimals as a tick needs, or "Step 3".
std::string formatTime(double time, const Clock& clock);

/// The largest of 1, 2 or 5 times a power of ten that is not above `limit`.
double roundStepBelow(double limit);

}  // namespace rotorlab
