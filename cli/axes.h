// Which columns of a table are coordinates, as far as their names say.
#pragma once

#include "cli/command.h"
#include "rbfnet/table/table.h"

namespace rbfnet::cli {

struct Axes {
  std::vector<std::string> names;        ///< East first, then north.
  bool reordered = false;                ///< Whether they were listed north first.
  std::vector<std::string> unused = {};  ///< Others that are named as a depth or a time.

  /// Those of --inputs, or of the `others` if that is plain. `in_space` says that there must be
  /// three.
  static Axes Of(const Arguments& arguments, const Context& context, const Table& others,
                 bool in_space);

  /// Their columns in a table of queries: by name, as "lat" for "Latitude", or by position.
  /// @throws InvalidData if the two tables could pair up in another way.
  std::vector<std::string> In(const Table& queries, const Table& points) const;
};

}  // namespace rbfnet::cli
