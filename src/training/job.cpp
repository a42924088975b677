#include "training/job.h"

namespace rbfnet {

Vector RowLosses(const Job& job, MatrixView outputs, const Sample& rows) {
  Vector losses(outputs.rows());
  Vector row(outputs.cols());
  for (Index i = 0; i < outputs.rows(); ++i) {
    std::ranges::copy(outputs.Row(i), row.begin());
    if (job.classes) Softmax<double>(row);
    losses[i] = rows.weights[i] * (job.classes ? -std::log(Dot(row, rows.targets.Row(i)))
                                               : SquaredDistance(row, rows.targets.Row(i)));
  }
  return losses;
}

double MeanLoss(const Job& job, const Network& network, const Sample& rows) {
  return Sum(RowLosses(job, network.Predict(job.context, rows.inputs), rows)) / Sum(rows.weights);
}

}  // namespace rbfnet
