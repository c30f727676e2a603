// Turns a tree into shapes on the screen. What is out of view is left out, and what is smaller than a few
// pixels is merged, so that their number depends on the picture and not on the tree. A work-item takes a run
// of the tree, once to count its shapes and once to write them, which keeps parents under their children.

#define NO_INDEX 0xffffffffu

// As in shaders/shapes.vert. A shape is two points, a size, a value and a kind.
#define LINE 0
#define PAINTED_LINE 1
#define DISC 2
#define RING 3
#define BOX 4

typedef struct {
  uint parent, size, rank, siblings, depth;
} TreeNode;

typedef struct {
  uint parent, born, ended, living, first, width, firstBefore, widthBefore, tint, hasVanished;
} Branch;

typedef struct {
  __global float8* shapes;
  uint next;
  bool writes;
} Pen;

static void put(Pen* pen, float4 points, float size, float value, int kind) {
  if (pen->writes) pen->shapes[pen->next] = (float8)(points, size, value, kind, 0);
  ++pen->next;
}

// A box is its lower left corner and its size. This one is given in shares of `outer`.
static float4 within(float4 outer, float4 shares) {
  return (float4)(outer.xy + shares.xy * outer.zw, shares.zw * outer.zw);
}

static uint bitsFor(uint count) {
  return 32 - clz(count - 1);
}

// How far so many siblings reach, in the direction that is halved first.
static float reachOf(uint siblings) {
  float unused = 0;
  float part = 1;
  bool isFirst = true;
  for (uint bit = bitsFor(siblings); bit-- > 0; isFirst = !isFirst) {
    const bool isSet = (siblings - 1) >> bit & 1;
    if (!isFirst && isSet) break;
    if (isFirst) part /= 2;
    if (isFirst && !isSet) unused += part;
  }
  return 1 - unused;
}

// Each bit of the rank halves the room, across and down in turn, so that daughters stay where their mother
// was. The cells are then stretched over what no sibling reaches. The same is in tree_camera.cpp.
static float4 cellOf(TreeNode treeNode, uint mergedBits) {
  bool isAcross = treeNode.depth % 2 == 1;
  const float stretch = 1 / reachOf(treeNode.siblings);
  float2 size = isAcross ? (float2)(stretch, 1) : (float2)(1, stretch);
  float2 corner = 0;  // From the upper left.
  for (uint bit = bitsFor(treeNode.siblings); bit-- > mergedBits; isAcross = !isAcross) {
    const float2 cut = isAcross ? (float2)(size.x / 2, 0) : (float2)(0, size.y / 2);
    size -= cut;
    if (treeNode.rank >> bit & 1) corner += cut;
  }
  size = min(size, 1 - corner);
  return within((float4)(0.04f, 0.04f, 0.92f, 0.78f), (float4)(corner.x, 1 - corner.y - size.y, size));
}

#define INSET (float4)(0.05f, 0.05f, 0.9f, 0.9f)

static float4 boxOf(__global const TreeNode* treeNodes, uint index, float4 skin) {
  float4 shares = (float4)(0, 0, 1, 1);
  for (; index != 0 && shares.z > 1e-9f; index = treeNodes[index].parent)
    shares = within(within(cellOf(treeNodes[index], 0), INSET), shares);
  return within(skin, shares);
}

static bool isInView(float4 box, float2 frame) {
  return box.x < frame.x && box.y < frame.y && box.x + box.z > 0 && box.y + box.w > 0;
}

// `sizes` is the frame's width and height, device pixels to a logical one, and how far the last change has
// gone.
__kernel void layOutBoxes(__global float8* shapes, __global uint* runs, uint writes, uint count, uint run,
                          __global const float* values, float4 sizes, __global const TreeNode* treeNodes,
                          __global const TreeNode* before, __global const uint* origins, float4 skin) {
  const uint first = get_global_id(0) * run;
  if (first >= count) return;
  Pen pen = {shapes, writes ? runs[get_global_id(0)] : 0, writes};
  const float least = 5 * sizes.z;
  uint knownParent = NO_INDEX;
  uint merged = 0;
  bool holdsOnlyLeaves = false;
  float4 outer = skin;
  for (uint index = first; index < min(first + run, count); ++index) {
    TreeNode treeNode = treeNodes[index];
    float4 box = skin;
    if (index != 0) {
      if (treeNode.parent != knownParent) {
        knownParent = treeNode.parent;
        outer = boxOf(treeNodes, treeNode.parent, skin);
        holdsOnlyLeaves = treeNodes[treeNode.parent].size == treeNode.siblings + 1;
        for (merged = 0; merged < bitsFor(treeNode.siblings); ++merged) {
          const float4 cell = within(outer, cellOf(treeNode, merged));
          if (min(cell.z, cell.w) >= least) break;
        }
      }
      if (min(outer.z, outer.w) < 2.5f * least) {
        index = treeNode.parent + treeNodes[treeNode.parent].size - 1;
        continue;
      }
      const uint block = max(merged, 6u);
      const bool skipsBlock = holdsOnlyLeaves && sizes.w == 1 && treeNode.rank % 64 == 0 &&
                              !isInView(within(outer, cellOf(treeNode, block)), sizes.xy);
      const uint mask = (1u << (skipsBlock ? block : merged)) - 1;
      if (skipsBlock || (treeNode.rank & mask) != 0) {
        index += holdsOnlyLeaves ? min(treeNode.rank | mask, treeNode.siblings - 1) - treeNode.rank
                                 : treeNode.size - 1;
        continue;
      }
      box = within(within(outer, cellOf(treeNode, merged)), INSET);
    }
    if (sizes.w < 1 && merged == 0) box = mix(boxOf(before, origins[index], skin), box, sizes.w);
    if (isInView(box, sizes.xy)) put(&pen, (float4)(box.xy, box.xy + box.zw), sizes.z, values[index], BOX);
  }
  if (!writes) runs[get_global_id(0)] = pen.next;
}

// Where the leaves are: the leaf in the middle of the frame, its fraction, and the pixels to a leaf. Whole
// numbers are subtracted first, so that one leaf of a million still stands steady.
typedef struct {
  uint middle;
  float fraction, pixels, unused;
} Ruler;

static float acrossFor(Ruler ruler, uint first, uint width) {
  return ((int)(first - ruler.middle) + 0.5f * width - ruler.fraction) * ruler.pixels;
}

static float acrossOf(Branch branch, Ruler now, Ruler before, float4 sizes) {
  const float x = acrossFor(now, branch.first, branch.width);
  return sizes.x / 2 +
         (sizes.w < 1 ? mix(acrossFor(before, branch.firstBefore, branch.widthBefore), x, sizes.w) : x);
}

// `rows` is the top, the bottom and the last row.
static float heightOf(float row, float4 rows, float phase) {
  const float last = rows.z - 1 + phase;
  return mix(rows.x, rows.y, (min(row, last) + 0.5f) / (last + 0.5f));
}

// Only every `stride`th leaf's branch is drawn, and stands for its neighbours.
__kernel void layOutBranches(__global float8* shapes, __global uint* runs, uint writes, uint count, uint run,
                             __global const float* values, float4 sizes, __global const Branch* branches,
                             Ruler now, Ruler before, float4 rows, uint stride, uint tints) {
  const uint first = get_global_id(0) * run;
  if (first >= count) return;
  Pen pen = {shapes, writes ? runs[get_global_id(0)] : 0, writes};
  const float radius = clamp(0.38f * now.pixels, 0.0f, 11 * sizes.z);
  for (uint index = first; index < min(first + run, count); ++index) {
    if (((branches[index].first - 1) & (stride - 1)) + branches[index].width < stride) continue;
    const Branch branch = branches[index];
    const bool hasParent = branch.parent != NO_INDEX;
    const Branch parent = branches[hasParent ? branch.parent : index];
    if (hasParent && parent.width < 2 * stride) continue;
    const float x = acrossOf(branch, now, before, sizes);
    const float parentX = acrossOf(parent, now, before, sizes);
    if (max(x, parentX) < -radius || min(x, parentX) > sizes.x + radius) continue;
    const float width = clamp(0.1f * now.pixels * branch.width, sizes.z, 2.2f * sizes.z);
    const float top = hasParent ? heightOf(branch.born, rows, sizes.w) : rows.x;
    if (hasParent) {
      put(&pen, (float4)(parentX, heightOf(branch.born - 1.0f, rows, sizes.w), x, top), width, branch.tint,
          tints && branch.tint != NO_INDEX ? PAINTED_LINE : LINE);
    }
    const bool reachesNow =
        branch.living != NO_INDEX && (branch.ended == NO_INDEX || branch.width < 2 * stride);
    const float value = reachesNow ? values[branch.living] : 0;
    const float bottom =
        reachesNow ? rows.y : heightOf(branch.ended - (branch.hasVanished ? 0.5f : 1), rows, sizes.w);
    if (bottom < top) put(&pen, (float4)(x, top, x, bottom), width, value, reachesNow ? PAINTED_LINE : LINE);
    if (branch.hasVanished)
      put(&pen, (float4)(x, bottom, x, bottom), max(0.45f * radius, 2 * sizes.z), 0, RING);
    if (!reachesNow) continue;
    // Leaves too close for discs make a band.
    const float band = max(5 * sizes.z - 2 * radius, 0.0f);
    put(&pen, (float4)(x, bottom, x, bottom - 2 * band), max(radius, sizes.z), value, DISC);
  }
  if (!writes) runs[get_global_id(0)] = pen.next;
}
