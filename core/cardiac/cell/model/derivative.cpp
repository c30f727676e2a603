#include <map>

#include "core/cardiac/cell/model/algebra.h"

namespace rotorlab {
namespace {

/// The derivative of a function of one argument with respect to that argument.
Expr slopeOf(Graph& graph, Expr expr) {
  const Expr x = graph[expr].arguments[0];
  const Expr one = graph.number(1);
  const auto overCircle = [&](double sign) {
    return graph.divide(graph.number(sign), graph.make(Op::Sqrt, graph.subtract(one, graph.multiply(x, x))));
  };
  switch (graph[expr].op) {
    case Op::Negate: return graph.number(-1);
    case Op::Exp: return expr;
    case Op::Log: return graph.divide(one, x);
    case Op::Sqrt: return graph.divide(graph.number(0.5), expr);
    case Op::Sin: return graph.make(Op::Cos, x);
    case Op::Cos: return graph.make(Op::Negate, graph.make(Op::Sin, x));
    case Op::Tan: return graph.add(one, graph.multiply(expr, expr));
    case Op::Asin: return overCircle(1);
    case Op::Acos: return overCircle(-1);
    case Op::Atan: return graph.divide(one, graph.add(one, graph.multiply(x, x)));
    case Op::Abs:
      return graph.make(Op::Select, graph.make(Op::Less, x, graph.number(0)), graph.number(-1), one);
    default: return graph.number(0);
  }
}

Expr chainRule(Graph& graph, Expr expr, Expr da, Expr db, Expr dc) {
  const Node node = graph[expr];
  const auto [a, b, c] = node.arguments;
  switch (node.op) {
    case Op::Add:
    case Op::Subtract: return graph.make(node.op, da, db);
    case Op::Multiply: {
      const Expr first = graph.multiply(da, b);
      return graph.add(first, graph.multiply(a, db));
    }
    case Op::Divide: return graph.divide(graph.subtract(da, graph.multiply(expr, db)), b);
    case Op::Power: {
      const Expr byBase =
          graph.multiply(graph.multiply(b, graph.make(Op::Power, a, graph.subtract(b, graph.number(1)))), da);
      return graph.add(byBase, graph.multiply(graph.multiply(expr, graph.make(Op::Log, a)), db));
    }
    case Op::Select: return graph.make(Op::Select, a, db, dc);
    default: return b == noExpr ? graph.multiply(slopeOf(graph, expr), da) : graph.number(0);
  }
}

}  // namespace

Expr derivativeOf(Graph& graph, Expr expr, Expr variable) {
  const Expr zero = graph.number(0);
  std::map<Expr, Expr> slopes = {{variable, graph.number(1)}};
  const auto slope = [&](Expr part) { return slopes.contains(part) ? slopes.at(part) : zero; };
  for (const Expr part : graph.reachable({expr})) {
    const auto [a, b, c] = graph[part].arguments;
    if (slope(a) != zero || slope(b) != zero || slope(c) != zero)
      slopes[part] = chainRule(graph, part, slope(a), slope(b), slope(c));
  }
  return slope(expr);
}

}  // namespace rotorlab
