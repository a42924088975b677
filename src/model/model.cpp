#include "rbfnet/model/model.h"

#include <ranges>

#include "core/fail.h"
#include "core/lazy.h"
#include "model/seen.h"
#include "network/float32.h"
#include "network/hidden_layer.h"
#include "network/locality.h"
#include "process/process.h"
#include "rbfnet/network/clause.h"
#include "rbfnet/network/gradient.h"
#include "table/interpret.h"
#include "table/text.h"

namespace rbfnet {
namespace {

bool Describes(const Profile& profile, const Network& network, Index columns) {
  const auto sound = [&](const Coverage& coverage) {
    const Units& landmarks = coverage.landmarks;
    return landmarks.count() > 0 && landmarks.inputs() == network.inputs() &&
           landmarks.widths.positive() && coverage.radius > 0;
  };
  const bool covers = sound(profile.coverage) && (!profile.clumps || sound(*profile.clumps));
  const std::optional<Intervals>& intervals = profile.intervals;
  const bool bounds =
      !intervals || (intervals->size.inputs() == network.inputs() + network.outputs() &&
                     intervals->size.outputs() == network.outputs() && !intervals->scores.empty() &&
                     intervals->scores.cols() == network.outputs() &&
                     intervals->rows >= intervals->scores.rows() &&
                     intervals->rows <= std::numeric_limits<int>::max());
  const auto& [kept, weights] = profile.background;
  const bool explains =
      kept.rows() == std::ssize(weights) && (weights.empty() || kept.cols() == network.inputs());
  return covers && bounds && explains && std::ssize(profile.unit_shares) == network.unit_count() &&
         AllFinite(AsRow(profile.unit_shares)) && std::ssize(profile.importances) == columns;
}

bool PosteriorsFit(const Profile& profile, const Network& network, const InputMap& map) {
  const std::optional<WeightPosterior>& weights = profile.weight_posterior;
  const Posterior* const process = profile.posterior.get();
  return (!weights || (weights->units.inputs() == network.inputs() &&
                       weights->factor.rows() == WeightPosterior::FeatureCount(weights->units) &&
                       weights->factor.cols() == weights->factor.rows() &&
                       std::ssize(weights->scales) == network.outputs() &&
                       std::ssize(weights->misfits) == network.outputs())) &&
         (process == nullptr || (process->outputs() == network.outputs() &&
                                 process->input_map.columns().size() == map.columns().size()));
}

// Every reader of a gate takes it to be a clause: on one column, or tilted across them all.
bool GatesAreClauses(const InputMap& map, const Units& units) {
  const auto warped = [](const ColumnEncoding& column) { return !column.warp.knots.empty(); };
  if (units.gated() && (!map.mixes().empty() || std::ranges::any_of(map.columns(), warped)))
    return false;
  return std::ranges::all_of(units.gates | std::views::join, [&](const Gate& gate) {
    const Index k = map.inputs()[gate.first].column;
    return gate.first == map.FirstInput(k) &&
           std::ssize(gate.slopes) ==
               (IsTilted(map, gate) ? map.width() : map.columns()[k].width());
  });
}

// The targets' deviation in the units of the network's outputs; zero or NaN if no one number is
// that.
double ScaledDeviation(const Outputs& outputs, const Summary& summary) {
  if (outputs.link == Link::kLog) return 0;
  if (outputs.classifies() || !std::ranges::contains(outputs.shift, 0.0)) return 1;
  // With no intercept, the scale counts the targets' mean too.
  return outputs.scale.size() == 1 ? summary.baseline_error / outputs.scale[0] : 0;
}

}  // namespace

struct Model::Float32 : Lazy<Float32Units> {};

Model::Model(InputMap encoder, Network network, Outputs outputs, Summary summary, Profile profile)
    : encoder_(std::move(encoder)),
      network_(std::move(network)),
      outputs_(std::move(outputs)),
      summary_(std::move(summary)),
      profile_(std::move(profile)),
      float32_(std::make_shared<Float32>()) {
  const auto per_output = [&](const auto& list) { return std::ssize(list) == network_.outputs(); };
  const bool named =
      outputs_.classifies()
          ? per_output(outputs_.labels) && !outputs_.labels.empty() && outputs_.names.size() == 1
          : per_output(outputs_.names) && outputs_.labels.empty();
  if (encoder_.width() != network_.inputs() || !per_output(outputs_.shift) ||
      !per_output(outputs_.scale) || !(outputs_.floors.empty() || per_output(outputs_.floors)) ||
      !named || !PosteriorsFit(profile_, network_, encoder_) ||
      !GatesAreClauses(encoder_, network_.units()) ||
      !Describes(profile_, network_, std::ssize(encoder_.columns()))) {
    Fail("a model's columns, network and outputs do not fit together");
  }
}

Network Model::InUserUnits() const {
  return network_.Rescaled(encoder_.shifts(), encoder_.scales(), outputs_.shift, outputs_.scale);
}

Matrix Model::MapRows(const Context& context, const Table& table, Index width,
                      const std::function<void(MatrixView, MutableView)>& work) const {
  const Table aligned = encoder_.Align(context, table);
  context.RequireMemory(8.0 * table.rows * width, "the result", "pass fewer rows at a time");
  Matrix result(table.rows, width);
  const auto read = [&](std::span<const Index> rows) {
    return encoder_.Encode(GatherRows(aligned, rows));
  };
  MapBlocks(context, network_, read, work, result);
  return result;
}

BlockWork Model::PredictorFor(const Table& table, Precision precision) const {
  const auto is_float64 = [](const Column& column) {
    return column.kind == ColumnKind::kNumber && !column.single;
  };
  const bool float32 = precision == Precision::kAuto
                           ? std::ranges::any_of(table.columns, &Column::single) &&
                                 std::ranges::none_of(table.columns, is_float64)
                           : precision == Precision::kFloat32;
  if (float32)
    return std::bind_front(&Float32Units::Predict,
                           &float32_->Get(network_, ScaledDeviation(outputs_, summary_)));
  return [&](MatrixView inputs, MutableView result) { network_.Predict(inputs, result); };
}

Matrix Model::Decide(const Table& table, const Context& context, Precision precision) const {
  return MapRows(context, table, network_.outputs(), PredictorFor(table, precision));
}

Matrix Model::Predict(const Table& table, const Context& context, Precision precision) const {
  const BlockWork predict = PredictorFor(table, precision);
  return MapRows(context, table, network_.outputs(), [&](MatrixView inputs, MutableView result) {
    predict(inputs, result);
    outputs_.Apply(result);
  });
}

Matrix Model::Predict(MatrixView rows, const Context& context, Precision precision) const {
  return Predict(Table::Borrow(rows), context, precision);
}

void Model::PredictRow(std::span<const double> raw, std::span<double> answer) const {
  const std::vector<ColumnEncoding>& columns = encoder_.columns();
  if (raw.size() != columns.size())
    Fail("the row has {} columns, but the model takes {}", raw.size(), columns.size());
  for (std::size_t k = 0; k < raw.size(); ++k) {
    if (std::isinf(raw[k])) FailInfinite("row 0, column " + Quoted(columns[k].name));
  }
  const Scratch<512> inputs(1, encoder_.width());
  const MutableView result(answer.data(), 1, std::ssize(answer));
  encoder_.Encode(AsRow(raw), *inputs);
  network_.Predict(*inputs, result);
  outputs_.Apply(result);
}

Matrix Model::Gradient(const Table& table, const Context& context) const {
  const Table aligned = encoder_.Align(context, table);
  const Index outputs = network_.outputs();
  const Index width = network_.inputs();
  Matrix by_input = MapRows(context, aligned, outputs * width, InputGradient(network_));
  const Matrix answers = outputs_.link == Link::kLog || !outputs_.floors.empty()
                             ? Predict(aligned, context, Precision::kFloat64)
                             : Matrix();
  const std::vector<Index> slots = encoder_.DerivativeSlots();
  const Index count = 1 + std::ranges::max(slots);
  Matrix result(table.rows, outputs * count);
  context.ParallelRanges(table.rows, 10 * by_input.cols(), [&](Index first, Index rows) {
    for (Index i = first; i < first + rows; ++i) {
      for (Index o = 0; o < outputs; ++o) encoder_.Unmix(by_input.Row(i).subspan(o * width, width));
      for (Index k = 0; k < encoder_.own_width(); ++k) {
        const double slope = encoder_.Slope(k, aligned.columns[encoder_.inputs()[k].column][i]);
        for (Index o = 0; o < outputs; ++o) {
          const double gain =
              answers.empty() ? outputs_.scale[o] : outputs_.SlopeAt(o, answers(i, o));
          result(i, o * count + slots[k]) += gain * slope * by_input(i, o * width + k);
        }
      }
    }
  });
  return result;
}

Matrix Model::Covered(const Table& table, const Context& context) const {
  const Table aligned = encoder_.Align(context, table);
  Matrix covered = MapRows(context, aligned, 1, [&](MatrixView inputs, MutableView result) {
    Vector remoteness = profile_.coverage.Remoteness(inputs);
    if (profile_.clumps)
      std::ranges::transform(remoteness, profile_.clumps->Remoteness(inputs), remoteness.begin(),
                             std::ranges::max);
    for (Index i = 0; i < inputs.rows(); ++i) result(i, 0) = remoteness[i] <= 1 ? 1 : 0;
  });
  std::vector<SeenValues> seen;
  for (const ColumnEncoding& column : encoder_.columns())
    seen.push_back(SeenValues::Of(column, summary_.in_time));
  context.ParallelRanges(table.rows, encoder_.width(), [&](Index first, Index count) {
    for (Index i = first; i < first + count; ++i) {
      for (const auto& [values, cells] : std::views::zip(seen, aligned.columns)) {
        if (!values.Include(cells[i])) covered(i, 0) = 0;
      }
    }
  });
  return covered;
}

Matrix Model::PredictInterval(const Table& table, double level, const Context& context) const {
  if (outputs_.classifies())
    Fail<InvalidOption>("intervals are for regression; a classifier gives probabilities");
  if (std::isnan(level) || level <= 0 || level >= 1)
    Fail<InvalidOption>("the level must lie between 0 and 1, such as 0.9; got {}", level);
  if (!profile_.intervals) Fail("the model was fitted on too few rows to give intervals");
  const Intervals& intervals = *profile_.intervals;
  if (!intervals.Reaches(level)) {
    context.Note(
        Format("{} held-out rows cannot vouch for level {}, so the intervals are infinite; "
               "ask for a lower level",
               intervals.rows, level));
  }
  return MapRows(
      context, table, 2 * network_.outputs(), [&](MatrixView inputs, MutableView result) {
        Matrix values(inputs.rows(), network_.outputs());
        network_.Predict(inputs, values);
        outputs_.ToScaledAnswers(values);
        const Matrix widths = intervals.HalfWidths(profile_.coverage, inputs, values, level);
        for (Index i = 0; i < values.rows(); ++i) {
          for (Index o = 0; o < values.cols(); ++o) {
            const double answer = outputs_.Origin(o) + outputs_.Unit(o) * values(i, o);
            result(i, 2 * o) = std::max(answer - outputs_.Unit(o) * widths(i, o),
                                        outputs_.NeverNegative(o) ? 0 : -kInfinity);
            result(i, 2 * o + 1) = answer + outputs_.Unit(o) * widths(i, o);
          }
        }
      });
}

Matrix Model::Activations(const Table& table, const Context& context) const {
  return MapRows(context, table, network_.unit_count(), [&](MatrixView inputs, MutableView result) {
    network_.Activations(inputs, result);
  });
}

}  // namespace rbfnet
