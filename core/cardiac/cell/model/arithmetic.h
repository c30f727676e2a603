#pragma once

#include <cmath>

#include "core/cardiac/cell/model/graph.h"

namespace rotorlab {

/// Calls `use` with the function of three numbers that `op` stands for. Passing the function on,
/// instead of its result, lets a loop over many cells be compiled once for each operation.
template <typename Use>
void withArithmetic(Op op, Use use) {
  // clang-format off
  switch (op) {
    case Op::Negate: use([](double a, double, double) { return -a; }); break;
    case Op::Exp: use([](double a, double, double) { return std::exp(a); }); break;
    case Op::Exprel: use([](double a, double, double) { return a == 0 ? 1 : std::expm1(a) / a; }); break;
    case Op::Log: use([](double a, double, double) { return std::log(a); }); break;
    case Op::Sqrt: use([](double a, double, double) { return std::sqrt(a); }); break;
    case Op::Sin: use([](double a, double, double) { return std::sin(a); }); break;
    case Op::Cos: use([](double a, double, double) { return std::cos(a); }); break;
    case Op::Tan: use([](double a, double, double) { return std::tan(a); }); break;
    case Op::Asin: use([](double a, double, double) { return std::asin(a); }); break;
    case Op::Acos: use([](double a, double, double) { return std::acos(a); }); break;
    case Op::Atan: use([](double a, double, double) { return std::atan(a); }); break;
    case Op::Abs: use([](double a, double, double) { return std::abs(a); }); break;
    case Op::Floor: use([](double a, double, double) { return std::floor(a); }); break;
    case Op::Ceil: use([](double a, double, double) { return std::ceil(a); }); break;
    case Op::Add: use([](double a, double b, double) { return a + b; }); break;
    case Op::Subtract: use([](double a, double b, double) { return a - b; }); break;
    case Op::Multiply: use([](double a, double b, double) { return a * b; }); break;
    case Op::Divide: use([](double a, double b, double) { return a / b; }); break;
    case Op::Power: use([](double a, double b, double) { return std::pow(a, b); }); break;
    case Op::Less: use([](double a, double b, double) { return a < b ? 1.0 : 0.0; }); break;
    case Op::LessOrEqual: use([](double a, double b, double) { return a <= b ? 1.0 : 0.0; }); break;
    case Op::Equal: use([](double a, double b, double) { return a == b ? 1.0 : 0.0; }); break;
    case Op::Select: use([](double a, double b, double c) { return a != 0 ? b : c; }); break;
    default: break;
  }
  // clang-format on
}

}  // namespace rotorlab
