#pragma once

#include "core/cardiac/shapes/shape_parts.h"

// Fibres and coordinates of ventricles by rule, after Bayer et al. 2012, Ann Biomed Eng 40:2243.
namespace rotorlab {

/// On which surfaces a node lies. One on the rim is on the base and on a wall.
struct Walls {
  bool base = false;
  bool epicardium = false;
  bool left = false;
  bool right = false;
};

/// For each node of the closed surface of one or two ventricles that are cut off at a roughly flat base.
/// Taking the base away leaves two or three pieces. The widest is the epicardium, and the cavity with the
/// thicker wall is the left. Throws InputError, naming `origin`, if the surface is not like that.
std::vector<Walls> findWalls(const Mesh& surface, const std::string& origin);

/// The array "fibre" on the tetrahedra, and on the nodes "transmural", "apicobasal", "rotation" and
/// "ventricle". Throws InputError if no node is on the base, the epicardium or the left endocardium.
std::vector<MeshArray> ventricleArraysOf(const IndexedMesh& mesh, const std::vector<Walls>& walls,
                                         const FibreRule& rule, const std::string& origin);

}  // namespace rotorlab
