// rotorlab-check-file READER SECONDS FILE reads the file and discards the result. Rotorlab starts it, and
// looks only at whether a signal killed it. See trial_reading.h.
#include <cstdio>
#include <string>

#include "core/support/platform.h"
#include "lib/formats/checkpoint_file.h"
#include "lib/formats/cube_files.h"
#include "lib/formats/mesh/vtk_mesh.h"
#include "lib/formats/shape_readers.h"
#include "lib/formats/trial_reading.h"

int main(int count, char** arguments) {
  using namespace rotorlab;
  if (count != 4) {
    std::fputs("Rotorlab uses this program to try files before it opens them. Run rotorlab instead.\n",
               stderr);
    return 2;
  }
  try {
    dieQuietlyAfter(static_cast<unsigned>(std::stoul(arguments[2])));
    switch (static_cast<TrialReader>(std::stoi(arguments[1]))) {
      case TrialReader::LabelImage: readLabelImageWithoutTrial(arguments[3]); break;
      case TrialReader::Cubes: readCubesWithoutTrial(arguments[3]); break;
      case TrialReader::Mesh: tryVtkMesh(arguments[3]); break;
      case TrialReader::Checkpoint: readCheckpointFileWithoutTrial(arguments[3]); break;
    }
  } catch (...) {
    return 1;
  }
  return 0;
}
