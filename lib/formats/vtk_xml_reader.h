#pragma once

#include <vtkObjectFactory.h>
#include <vtkXMLDataElement.h>

#include <exception>
#include <functional>

#include "lib/formats/vtk_reading.h"

namespace rotorlab {

/// VTK's readers crash if an array has no name, or the name of another. Throws InputError.
void checkArrayNames(vtkXMLDataElement& element, const ReadableFile& file);

/// One of VTK's XML readers, made to check the file's elements before it acts on them.
template <typename Reader>
class CheckedXmlReader : public Reader {
 public:
  static CheckedXmlReader* New() {  // NOLINT(readability-identifier-naming)
    VTK_STANDARD_NEW_BODY(CheckedXmlReader);
  }

  /// `check` is given the root element, and throws InputError to refuse the file.
  void read(const ReadableFile& file, const std::function<void(vtkXMLDataElement&)>& check) {
    check_ = [&](vtkXMLDataElement& root) {
      checkArrayNames(root, file);
      check(root);
    };
    this->SetFileName(file.path());
    file.attempt([&] {
      this->UpdateInformation();
      if (refusal_) std::rethrow_exception(refusal_);
    });
    file.attempt([&] { this->Update(); });
  }

 protected:
  /// An exception is kept for later, since VTK would leak what it holds if one passed through it.
  int ReadVTKFile(vtkXMLDataElement* root) override {
    try {
      check_(*root);
    } catch (...) {
      refusal_ = std::current_exception();
      return 0;
    }
    return Reader::ReadVTKFile(root);
  }

  /// Later versions differ only in polyhedra and in the inner nodes of curved cells, which are not used.
  int CanReadFileVersion(int major, int /*minor*/) override { return major <= 2 ? 1 : 0; }

  /// VTK 9.1 crashes while it words its own message about an array of cells that is too short.
  int ReadArrayForCells(vtkXMLDataElement* element, vtkAbstractArray* array) override {
    if (Reader::ReadArrayForCells(element, array) == 0) {
      vtkErrorMacro("The array " << element->GetAttribute("Name")
                                 << " is too short, or holds something other than numbers.");
    }
    return 1;
  }

 private:
  std::function<void(vtkXMLDataElement&)> check_;
  std::exception_ptr refusal_;
};

}  // namespace rotorlab
