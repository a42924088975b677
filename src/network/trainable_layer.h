// The hidden layer as training sees it, with its gradients.
//
// Vectors run across the units here, not across the points as in prediction:
// every sum over a batch is then a plain product, with nothing to reduce. With
// p = 1 / width, r^2 is the product of a point's [1, x, x^2] with a unit's
// [sum p^2 c^2, -2 p^2 c, p^2], and the gradient is the transposed product.
#pragma once

#include "kernels/kernels.h"
#include "rbfnet/network/network.h"

namespace rbfnet {

/// The inputs that are not all 0 or 1. The rest are their own squares, which halves their cost.
std::vector<Index> InputsToSquare(MatrixView points);

/// [1, x, x^2] for each point, with only the `squared` inputs in the last part.
template <class T>
BasicMatrix<T> Powers(MatrixView points, std::span<const Index> squared);

/// The transpose of `matrix`, with padded rows.
template <class T>
BasicMatrix<T> PaddedTranspose(MatrixView matrix);

template <class T>
class TrainableLayer {
 public:
  TrainableLayer(const Units& units, std::vector<Index> squared);

  /// A row for each input and a padded column for each unit. Call Pack after changing them.
  BasicMatrix<T> centers;
  BasicMatrix<T> sharpness;  ///< p

  Index count() const { return count_; }
  Index width() const { return centers.cols(); }
  const std::vector<Index>& squared() const { return squared_; }
  Units ToUnits() const;
  void Pack();

  /// Turns a unit of a decaying basis off until the next Pack.
  void Silence(Index unit) { coefficients_(0, unit) = T{1e20}; }

  /// Writes a padded row of activations and of slopes for each row of `powers`.
  void Forward(View<const T> powers, View<T> activations, View<T> slopes) const;

  /// Destroys the loss's `derivatives` by those activations, and adds what the
  /// gradient needs of them to `moments`: 1 + 2 inputs padded rows.
  void Backward(View<const T> powers, View<const T> activations, View<const T> slopes,
                View<T> derivatives, View<T> moments) const;

  /// Turns the summed moments, in place, into an unused row, the gradient by the
  /// centres, and the gradient by the sharpness.
  void Finish(View<T> moments) const;

 private:
  Index count_;
  Basis basis_;
  bool normalize_;
  std::vector<Index> squared_;
  std::vector<Index> square_at_;  // For each input, where the powers have its square.
  BasicMatrix<T> coefficients_;
};

}  // namespace rbfnet
