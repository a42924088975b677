#include <atomic>
#include <cstdlib>

#include "tests/support/reference.h"

namespace {
std::atomic<int> allocations = 0;
}  // namespace

// The linker sends this program's calls of operator new here.
// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" {
void* __real__Znwm(std::size_t);
void* __real__ZnwmSt11align_val_t(std::size_t, std::align_val_t);
void* __wrap__Znwm(std::size_t size) {
  ++allocations;
  return __real__Znwm(size);
}
void* __wrap__ZnwmSt11align_val_t(std::size_t size, std::align_val_t alignment) {
  ++allocations;
  return __real__ZnwmSt11align_val_t(size, alignment);
}
}
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

namespace rbfnet::testing {
namespace {

// Starting a thread allocates too, so this rules out both.
TEST(Model, PredictsARowWithoutAllocating) {
  Random random(1);
  const Sample sample = RandomSample(random, 300, 16, 2);
  const Model model =
      Fit(sample.inputs, sample.targets,
          {.unit_count = 200, .centers = Placement::kSample, .widths = WidthRule::kNearest})
          .model;
  Matrix answer(1, 2);
  const int before = allocations;
  model.PredictRow(sample.inputs.Row(0), answer.flat());
  EXPECT_EQ(allocations, before);
  EXPECT_EQ(answer, model.Predict(sample.inputs.Rows(0, 1)));
  EXPECT_GT(allocations, before);
}

}  // namespace
}  // namespace rbfnet::testing
