#pragma once

#include <memory>
#include <string>

#include "core/simulation/outputs.h"

class vtkOpenGLRenderWindow;
class vtkRenderer;

namespace rotorlab {

/// A rectangle in a VTK renderer, coloured from a field's texture by shaders/field.frag.
class FieldActor {
 public:
  FieldActor(vtkOpenGLRenderWindow& window, vtkRenderer& renderer, const Grid& grid, unsigned texture);
  FieldActor(const FieldActor&) = delete;
  FieldActor& operator=(const FieldActor&) = delete;
  ~FieldActor();

  void setColours(const std::string& mapName, const FieldInfo& field);

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace rotorlab
