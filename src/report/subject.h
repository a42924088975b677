// A model with the rows that a report judges it on, and the parts of the page.
#pragma once

#include "rbfnet/model/model.h"

namespace rbfnet::report {

/// Borrows the model, the tables and the context.
struct Subject {
  /// @throws InvalidData if there are no rows, or they do not suit the model.
  Subject(const Model& fitted, const Table& given_inputs, const Table& given_targets,
          const Context& shared);

  /// Answers for raw rows.
  Matrix Predict(MatrixView rows) const;

  /// At most this many of the raw rows, at even steps.
  Matrix Some(Index count) const;

  /// Values at which to draw a column: its first levels, or even steps over most of its rows.
  Vector Steps(Index column) const;

  /// The longest of a date's cycles that those steps are too far apart to show; zero if none is.
  double HiddenPeriod(Index column) const;

  const std::vector<std::string>& OutputNames() const {
    return model.outputs().classifies() ? model.outputs().labels : model.outputs().names;
  }

  const Model& model;
  const Table& inputs;
  const Table& target_table;
  const Context& context;
  const std::vector<ColumnEncoding>& columns = model.encoder().columns();
  UnseenLevels unseen;
  Table aligned;
  Matrix raw;
  Matrix targets;  ///< Classes are one-hot.
  Matrix answers;
  double error = 0;  ///< Of those, in the terms of Summary.
};

/// What a reader should know of the data before trusting the rest, as plain sentences.
std::vector<std::string> Warnings(const Subject& subject);

/// Each of these is HTML.
std::string ErrorSection(const Subject& subject);
std::string TriedSection(const Subject& subject);
std::string InputsSection(const Subject& subject);
std::string RulesSection(const Subject& subject);

/// What page.js needs to predict a row, as JSON that is safe inside a script.
std::string ModelData(const Model& model);

}  // namespace rbfnet::report
