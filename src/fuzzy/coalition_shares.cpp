#include <bit>

#include "core/random.h"
#include "fuzzy/shapley.h"

namespace rbfnet {
namespace {

constexpr Index kFewColumns = 6;
constexpr double kMostCoalitionRows = 16'384;
constexpr Index kFewestPairsOfWalks = 64;

class Game {
 public:
  Game(const InputMap& map, const std::function<void(MatrixView, MutableView)>& function,
       const Background& background, Index outputs)
      : map_(map), function_(function), background_(background), outputs_(outputs) {
    std::erase_if(players_, [&](Index column) { return map.columns()[column].width() == 0; });
    const Index rows = background.inputs.rows();
    if (std::ssize(players_) <= kFewColumns ||
        rows * std::exp2(players_.size()) <= kMostCoalitionRows)
      return;
    Random random(0);
    for (Index n = 0; n < rows * CeilDiv(kFewestPairsOfWalks, rows); ++n) {
      std::vector<Index> order = players_;
      random.Shuffle(order);
      orders_.push_back(order);
      orders_.emplace_back(order.rbegin(), order.rend());
      starts_.insert(starts_.end(), 2, n % rows);
    }
  }

  void Play(MatrixView row, MutableView shares) const {
    if (orders_.empty()) {
      TryEveryCoalition(row, shares);
    } else {
      Walk(row, shares);
    }
  }

 private:
  void Join(Index column, MatrixView row, MutableView points) const {
    const Index first = map_.FirstInput(column);
    const auto inputs = row.Row(0).subspan(first, map_.columns()[column].width());
    for (Index i = 0; i < points.rows(); ++i) std::ranges::copy(inputs, &points(i, first));
  }

  Matrix Evaluate(MutableView points) const {
    map_.Remix(points);
    Matrix values(points.rows(), outputs_);
    function_(points, values);
    return values;
  }

  void TryEveryCoalition(MatrixView row, MutableView shares) const {
    const Index players = std::ssize(players_);
    // The chance that one coalition of this size is what comes before a player.
    const auto chance = [&](Index size) {
      return std::tgamma(size + 1) * std::tgamma(players - size) / std::tgamma(players + 1);
    };
    for (unsigned coalition = 0; coalition < 1U << players_.size(); ++coalition) {
      const auto has = [&](std::size_t n) { return (coalition >> n & 1U) != 0; };
      Matrix points = background_.inputs;
      for (std::size_t n = 0; n < players_.size(); ++n) {
        if (has(n)) Join(players_[n], row, points);
      }
      const Matrix values = Evaluate(points);
      Vector worth(outputs_);
      for (Index b = 0; b < values.rows(); ++b)
        AddScaled(background_.weights[b], values.Row(b), worth);
      const int size = std::popcount(coalition);
      for (std::size_t n = 0; n < players_.size(); ++n)
        AddScaled(has(n) ? chance(size - 1) : -chance(size), worth, shares.Row(players_[n]));
    }
  }

  void Walk(MatrixView row, MutableView shares) const {
    const double walks_per_start = 1.0 * starts_.size() / background_.inputs.rows();
    Matrix points = TakeRows(background_.inputs, starts_);
    Matrix before = Evaluate(points);
    for (std::size_t step = 0; step < players_.size(); ++step) {
      for (Index w = 0; w < points.rows(); ++w) Join(orders_[w][step], row, points.Rows(w, 1));
      Matrix after = Evaluate(points);
      for (Index w = 0; w < points.rows(); ++w) {
        const double weight = background_.weights[starts_[w]] / walks_per_start;
        for (Index o = 0; o < outputs_; ++o)
          shares(orders_[w][step], o) += weight * (after(w, o) - before(w, o));
      }
      before = std::move(after);
    }
  }

  const InputMap& map_;
  const std::function<void(MatrixView, MutableView)>& function_;
  const Background& background_;
  Index outputs_;
  std::vector<Index> players_ = Iota(std::ssize(map_.columns()));
  std::vector<std::vector<Index>> orders_;  // Of each walk. None if every coalition is tried.
  std::vector<Index> starts_;               // Each walk's row of the background.
};

}  // namespace

void AddCoalitionShares(const Context& context, const InputMap& map,
                        const std::function<void(MatrixView, MutableView)>& function,
                        const Background& background, MatrixView inputs, MutableView shares) {
  const Index columns = std::ssize(map.columns());
  const Game game(map, function, background, shares.cols() / columns);
  for (Index i = 0; i < inputs.rows(); ++i) {
    context.Poll();
    game.Play(inputs.Rows(i, 1), {shares.Row(i).data(), columns, shares.cols() / columns});
  }
}

}  // namespace rbfnet
