// Fits a function of two inputs, saves the model, and predicts from the file.
#include <rbfnet/rbfnet.h>

#include <cmath>
#include <iostream>

int main() {
  rbfnet::Matrix inputs(400, 2);
  rbfnet::Matrix targets(400, 1);
  for (rbfnet::Index i = 0; i < inputs.rows(); ++i) {
    inputs(i, 0) = i / 400.0;
    inputs(i, 1) = i % 20 / 20.0;
    targets(i, 0) = std::sin(3 * inputs(i, 0)) * inputs(i, 1);
  }
  const rbfnet::FitResult fit = rbfnet::Fit(inputs, targets, {.unit_count = 8});
  rbfnet::Save(fit.model, "model.rbf");

  const rbfnet::Model model = rbfnet::Load("model.rbf");
  const rbfnet::Matrix outputs = model.Predict(rbfnet::Matrix(1, 2, 0.5));
  std::cout << outputs(0, 0) << " should be near " << std::sin(1.5) / 2 << '\n';
  return std::abs(outputs(0, 0) - std::sin(1.5) / 2) < 1e-3 ? 0 : 1;
}
