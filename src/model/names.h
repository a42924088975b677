#pragma once

#include "core/names.h"
#include "rbfnet/model/suggest.h"

namespace rbfnet {

inline constexpr Names<ColumnKind, 5> kColumnKindNames{
    {"number", "time", "category", "text", "ignored"}};
inline constexpr Names<DateOrder, 3> kDateOrderNames{{"dmy", "mdy", "ymd"}};
inline constexpr Names<Link, 4> kLinkNames{{"identity", "clipped", "softmax", "log"}};
inline constexpr Names<Goal, 3> kGoalNames{{"minimize", "maximize", "explore"}};
inline constexpr Names<LabelKind, 4> kLabelKindNames{{"text", "integer", "float", "boolean"}};

}  // namespace rbfnet
