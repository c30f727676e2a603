#include "tests/fuzz/meshes.h"

#include <cstdlib>

#include "lib/formats/mesh/gmsh.h"
#include "lib/formats/mesh/opencarp.h"
#include "lib/formats/mesh/tetgen.h"
#include "tests/fuzz/sound_mesh.h"

namespace rotorlab {

bool readMeshPartAs(const std::string& reader, const std::string& bytes) {
  const auto rows = [&](const std::string& extension, const char* sound) {
    const std::string content = reader == extension ? bytes : sound;
    return extension == "node" || extension == "ele" ? tetgenRows(content, "a") : TextRows(content, "a");
  };
  if (reader == "vtx" || reader == "dat") {
    (reader == "vtx" ? parseCarpNodeList : parseCarpValues)(rows(reader, ""));
    return true;
  }
  MeshBuilder builder;
  if (reader == "pts" || reader == "elem" || reader == "lon") {
    parseCarpPoints(rows("pts", "5\n0 0 0\n1 0 0\n0 1 0\n0 0 1\n1 1 1\n"), builder);
    parseCarpElements(rows("elem", "4\nTt 0 1 2 3\nPy 0 1 2 3 4\nQd 0 1 2 3\nLn 0 4\n"), builder);
    if (reader == "lon") parseCarpFibres(rows("lon", ""), builder);
  } else if (reader == "node" || reader == "ele") {
    parseTetgen(rows("node", "5 3\n1 0 0 0\n2 1 0 0\n3 0 1 0\n4 0 0 1\n5 1 1 1\n"),
                rows("ele", "1 4\n1 1 2 3 4\n"), builder);
  } else if (reader == "msh") {
    parseGmsh(bytes, "a.msh", builder);
  } else {
    return false;
  }
  if (!isSoundMesh(builder.finish("a"))) std::abort();
  return true;
}

}  // namespace rotorlab
