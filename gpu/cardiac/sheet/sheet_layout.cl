// Node (x, y) has the number y * pitch + x, where pitch is a multiple of BLOCK. Arrays of potentials
// have a margin at each end, so that every node can read eight neighbours; its links say which
// of them count.

// A link is a bit for each of the four squares round a node that conducts. A node with none is not tissue.
#define NORTH_EAST 1
#define NORTH_WEST 2
#define SOUTH_WEST 4
#define SOUTH_EAST 8
#define SQUARES 15
#define BLOCKED 16

INLINE int marginOf(int pitch) {
  return pitch + BLOCK;
}
