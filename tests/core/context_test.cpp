#include <atomic>

#include "core/fail.h"
#include "tests/support/reference.h"

namespace rbfnet::testing {
namespace {

TEST(Context, RunsEveryTaskOnceEvenWhenNested) {
  const Context context({.threads = 4});
  for (int round = 0; round < 20; ++round) {
    std::vector<int> visits(77);
    context.ParallelFor(
        7, [&](Index i) { context.ParallelFor(11, [&](Index j) { ++visits[11 * i + j]; }); });
    EXPECT_EQ(std::ranges::count(visits, 1), 77);
  }
}

TEST(Context, RethrowsTheEarliestFailureAndStaysUsable) {
  const Context context({.threads = 3});
  const auto fail_from_five = [](Index i) {
    if (i >= 5) Fail("task {}", i);
  };
  for (int round = 0; round < 20; ++round)
    EXPECT_EQ(MessageOf([&] { context.ParallelFor(50, fail_from_five); }), "task 5");
}

TEST(Context, AFailureStopsTheTasksWithinLaterOnes) {
  const Context context({.threads = 4});
  std::atomic<int> started = 0;
  const auto forever = [&](Index /*task*/) {
    for (++started;;) context.Poll();
  };
  const auto outer = [&](Index i) {
    if (i == 1) context.ParallelFor(3, forever);
    while (started < 3) context.Poll();  // Only idle threads can start the other two.
    Fail("task {}", i);
  };
  EXPECT_EQ(MessageOf([&] { context.ParallelFor(2, outer); }), "task 0");
}

TEST(Context, APollThatThrowsStopsTasksThatWouldNeverEnd) {
  std::atomic<bool> started = false;
  const Context context({.threads = 3, .poll = [&] {
                           if (started) Fail("stop");
                         }});
  const auto forever = [&](Index /*task*/) {
    for (started = true;;) context.Poll();
  };
  EXPECT_EQ(MessageOf([&] { context.ParallelFor(2, forever); }), "stop");
}

TEST(Context, RefusesWhatIsOverItsBudget) {
  const Context context({.memory = 1e7});
  EXPECT_NO_THROW(context.RequireMemory(9e6, "this", "shrink it"));
  EXPECT_THROW(context.RequireMemory(2e7, "this", "shrink it"), TooLarge);
}

}  // namespace
}  // namespace rbfnet::testing
