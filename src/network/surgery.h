// Removing and joining the units of networks.
#pragma once

#include "rbfnet/core/rows.h"
#include "rbfnet/network/network.h"

namespace rbfnet {

/// Enough rows to see where the loss is, and which units matter.
inline constexpr Index kSurgeryRows = 4000;

/// Past so many inputs, a distance in all of them says little.
inline constexpr Index kManyInputs = 300;

[[nodiscard]] Matrix TakeColumns(MatrixView matrix, std::span<const Index> chosen);

/// The network on the chosen inputs alone. It must have no gates or spikes, as must the next.
Network TakeInputs(const Network& network, std::span<const Index> chosen);

/// The reverse: its inputs go to these `places` among so many, and it ignores the rest.
Network SpreadInputs(const Network& network, std::span<const Index> places, Index inputs);

/// The chosen units, in that order.
Network TakeUnits(const Network& network, std::span<const Index> chosen);

/// For each unit, the weighted square change in the outputs on `rows` if it alone were removed.
Vector Utilities(const Context& context, const Network& network, const Sample& rows);

/// Removes at most `limit` units whose utility is under `threshold`, the least
/// useful first. A normalized unit that agrees with its neighbours has little
/// utility, and they take over its rows: a merge.
Network DropIdleUnits(const Context& context, const Network& network, const Sample& rows,
                      double threshold, Index limit);

/// The network with every output multiplied by `factor`.
Network Scaled(const Network& network, double factor);

/// The weighted sum of plain networks with constant consequents, which is itself one.
Network SumNetworks(std::span<const Network> networks, std::span<const double> factors);

}  // namespace rbfnet
