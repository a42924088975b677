// A model, readable rules, a surrogate and a mesh, each from matrices. It fails if one is wrong.
#include <rbfnet/rbfnet.h>

#include <cmath>
#include <iostream>

namespace {

using rbfnet::Index;
using rbfnet::Matrix;

bool Near(const char* what, double found, double truth, double tolerance) {
  std::cout << what << ": " << found << " should be near " << truth << '\n';
  return std::abs(found - truth) < tolerance;
}

double Truth(double a, double b) { return std::sin(3 * a) * b; }

// The rows fill the unit square evenly.
rbfnet::Model FitTo(Index rows, const rbfnet::FitOptions& options) {
  Matrix inputs(rows, 2);
  Matrix targets(rows, 1);
  for (Index i = 0; i < rows; ++i) {
    inputs(i, 0) = (i + 0.5) / rows;
    inputs(i, 1) = std::fmod(0.618034 * i, 1);
    targets(i, 0) = Truth(inputs(i, 0), inputs(i, 1));
  }
  return rbfnet::Fit(inputs, targets, options).model;
}

bool FitAndSave() {
  rbfnet::Save(FitTo(400, {.unit_count = 8}), "model.rbf");
  const Matrix outputs = rbfnet::Load("model.rbf").Predict(Matrix(1, 2, 0.5));
  return Near("A prediction", outputs(0, 0), Truth(0.5, 0.5), 1e-3);
}

bool ReadRules() {
  const rbfnet::Model model = FitTo(400, {.unit_count = 4, .max_conditions = 2});
  std::cout << rbfnet::RulesText(model);
  return Near("The rules' answer", model.Predict(Matrix(1, 2, 0.5))(0, 0), Truth(0.5, 0.5), 0.05);
}

bool SuggestARun() {
  const rbfnet::Table next =
      rbfnet::Suggest(FitTo(20, {.noise = 0}), {.goal = rbfnet::Goal::kMaximize});
  return Near("The suggested run", next.columns[0][0], std::asin(1) / 3, 0.1);
}

bool MeshABall() {
  Matrix points(300, 3);
  for (Index i = 0; i < points.rows(); ++i) {
    const double height = (2.0 * i + 1) / points.rows() - 1;
    const double radius = std::sqrt(1 - height * height);
    points(i, 0) = radius * std::cos(2.4 * i);
    points(i, 1) = radius * std::sin(2.4 * i);
    points(i, 2) = height;
  }
  const auto [sites, values] = rbfnet::SignedDistances::Around(points, points);
  const rbfnet::Interpolant distance(sites, values, {.kernel = rbfnet::SignedDistances::kKernel});
  const Matrix vertices = rbfnet::Isosurface(distance, {.cell = {0.2}}).vertices;
  return Near("A vertex's radius", std::hypot(vertices(0, 0), vertices(0, 1), vertices(0, 2)), 1,
              0.02);
}

}  // namespace

int main() { return FitAndSave() && ReadRules() && SuggestARun() && MeshABall() ? 0 : 1; }
