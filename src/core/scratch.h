#pragma once

#include "rbfnet/core/matrix.h"

namespace rbfnet {

/// An uninitialised matrix that lives on the stack unless it is large, so that
/// predicting a row allocates nothing.
template <Index kInline = 2048>
class Scratch {
 public:
  Scratch(Index rows, Index cols)
      : heap_(rows * cols > kInline ? rows : 0, cols),
        view_(heap_.empty() ? inline_ : heap_.data(), rows, cols) {}
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch() = default;

  MutableView operator*() const { return view_; }
  const MutableView* operator->() const { return &view_; }
  double& operator()(Index row, Index col) const { return view_(row, col); }

 private:
  alignas(kAlignment) double inline_[kInline];
  Matrix heap_;
  MutableView view_;
};

}  // namespace rbfnet
