#include "rbfnet/loss/errors.h"

#include "core/numeric.h"

namespace rbfnet {

double WorstError(MatrixView answers, MatrixView targets) {
  double worst = 0;
  for (Index i = 0; i < answers.rows(); ++i) {
    for (Index o = 0; o < answers.cols(); ++o)
      worst = std::max(worst, std::abs(answers(i, o) - targets(i, o)));
  }
  return worst;
}

double ErrorOf(MatrixView answers, MatrixView targets, std::span<const double> weights,
               bool classes) {
  const double unit =
      classes ? 1 : WorstError(answers, targets);  // Squares of 1e160 would overflow.
  if (unit == 0) return 0;
  double sum = 0;
  for (Index i = 0; i < answers.rows(); ++i) {
    if (classes) sum += weights[i] * (1 - targets(i, ArgMax(answers.Row(i))));
    for (Index o = 0; !classes && o < answers.cols(); ++o)
      sum += weights[i] * Square((answers(i, o) - targets(i, o)) / unit);
  }
  const double mean = sum / Sum(weights.first(answers.rows()));
  return classes ? mean : unit * std::sqrt(mean / answers.cols());
}

double ErrorInUserUnits(const Outputs& outputs, MatrixView values, const Sample& rows) {
  if (outputs.classifies()) return ErrorOf(values, rows.targets, rows.weights, true);
  Matrix answers(values);
  outputs.ToScaledAnswers(answers);
  double error = 0;
  for (Index o = 0; o < values.cols(); ++o) {
    std::vector<Index> measured = Iota(values.rows());
    std::erase_if(measured, [&](Index i) { return std::isnan(rows.targets(i, o)); });
    const double own =
        ErrorOf(TakeRows(answers.Cols(o, 1), measured), TakeRows(rows.targets.Cols(o, 1), measured),
                Take(rows.weights, measured), false);
    error = std::hypot(error, outputs.Unit(o) * own);
  }
  return error / std::sqrt(values.cols());
}

}  // namespace rbfnet
