#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <map>
#include <tuple>
#include <vector>

namespace rotorlab {

/// Names a node of a Graph. A node's arguments always have lower numbers than the node.
using Expr = std::size_t;
inline constexpr Expr noExpr = std::numeric_limits<Expr>::max();

/// Conditions are numbers: 1 for true and 0 for false.
enum class Op : std::uint8_t {
  // Leaves
  Number,
  Constant,
  State,
  Step,  ///< The time step.
  Time,
  Pace,
  Open,  ///< 0 where the tissue is blocked, else 1.
  // One argument
  Negate,
  Exp,
  Exprel,  ///< (exp(x) - 1) / x
  Log,
  Sqrt,
  Sin,
  Cos,
  Tan,
  Asin,
  Acos,
  Atan,
  Abs,
  Floor,
  Ceil,
  // Two arguments
  Add,
  Subtract,
  Multiply,
  Divide,
  Power,
  Less,
  LessOrEqual,
  Equal,
  // Three arguments
  Select,
};

/// What a value depends on, in order of rising cost.
enum class Level : std::uint8_t {
  Literal,
  Uniform,    ///< Constants and the time step: the same in every cell.
  Potential,  ///< Also state 0, the membrane potential. Can be tabulated.
  Varying,
};

struct Node {
  Op op = Op::Number;
  std::array<Expr, 3> arguments = {noExpr, noExpr, noExpr};
  double value = 0;       ///< Used by Op::Number.
  std::size_t index = 0;  ///< Used by Op::Constant and Op::State.
  Level level = Level::Literal;

  bool isLeaf() const { return arguments[0] == noExpr; }
};

/// Expressions in which equal subexpressions are one node and literal arithmetic is folded.
class Graph {
 public:
  /// Returns a copy, because adding a node may move the others in memory.
  Node operator[](Expr expr) const { return nodes_[expr]; }
  std::size_t size() const { return nodes_.size(); }
  bool is(Expr expr, double value) const {
    return nodes_[expr].op == Op::Number && nodes_[expr].value == value;
  }

  Expr number(double value);
  Expr leaf(Op op, std::size_t index = 0);
  Expr make(Op op, Expr a, Expr b = noExpr, Expr c = noExpr);
  Expr add(Expr a, Expr b) { return make(Op::Add, a, b); }
  Expr subtract(Expr a, Expr b) { return make(Op::Subtract, a, b); }
  Expr multiply(Expr a, Expr b) { return make(Op::Multiply, a, b); }
  Expr divide(Expr a, Expr b) { return make(Op::Divide, a, b); }

  /// The nodes that `roots` depend on, with arguments before their users. The search does not go below a node
  /// for which `stopsAt` is true.
  std::vector<Expr> reachable(const std::vector<Expr>& roots,
                              const std::function<bool(Expr)>& stopsAt = {}) const;

  /// Rebuilds `roots` from the leaves up. `rule` gets each node, with its arguments already
  /// rebuilt, and returns what stands in for it.
  std::vector<Expr> rewrite(const std::vector<Expr>& roots, const std::function<Expr(Expr)>& rule);

  std::vector<Expr> substitute(const std::vector<Expr>& roots, Expr from, Expr to);

 private:
  Expr intern(const Node& node);
  Expr simplified(Op op, Expr a, Expr b, Expr c);
  Expr simplifiedSelection(Expr condition, Expr ifTrue, Expr ifFalse) const;
  Expr simplifiedPower(Expr base, double exponent);

  std::vector<Node> nodes_;
  std::map<std::tuple<Op, std::array<Expr, 3>, std::uint64_t, std::size_t>, Expr> known_;
};

}  // namespace rotorlab
