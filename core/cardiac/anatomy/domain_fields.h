#pragma once

#include "core/cardiac/anatomy/domain.h"

// The named fields of a domain: its own, and the arrays of the mesh that it was made of.
namespace rotorlab {

/// In alphabetical order.
std::vector<std::string> fieldNamesOf(const Domain& domain);

std::vector<float> fieldAtSites(const Domain& domain, const std::string& name);

/// In a solid, it is the mean over the living sites round the node, unless a mesh has the field on its nodes.
/// A mesh's whole numbers are not averaged.
std::vector<double> fieldAtNodes(const Domain& domain, const std::string& name);

/// For each node, the label that the shape's file gives most of the sites round it.
std::vector<double> fileLabelsAtNodes(const Domain& domain);

}  // namespace rotorlab
