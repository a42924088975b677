#include "export/c_text.h"

#include <cmath>

#include "core/fail.h"
#include "export/identifiers.h"

namespace rbfnet {

std::string CText::Number(double value) const {
  if (float32 && std::abs(value) > std::numeric_limits<float>::max())
    Fail("the model holds {:.3g}, which float32 cannot; export in float64", value);
  std::string text = float32 ? Format("{}", static_cast<float>(value)) : NumberText(value);
  // C++ refuses to narrow a large integer in a list of floats.
  if (!text.contains('.') && !text.contains('e')) text += ".0";
  return float32 ? text + "f" : text;
}

std::string CText::Array(std::string_view name, MatrixView values) const {
  if (values.empty()) return "";
  std::string text =
      Format("  static const @_real {}[{}][{}] = {{", name, values.rows(), values.cols());
  for (Index i = 0; i < values.rows(); ++i) {
    for (Index k = 0; k < values.cols(); ++k)
      text += (k == 0 ? "\n    {" : k % 4 == 0 ? ",\n     " : ", ") + Number(values(i, k));
    text += "},";
  }
  return text + "\n  };\n";
}

// All but letters, digits and plain punctuation is escaped, so that it cannot end the string or
// form a trigraph.
std::string StringLiteral(std::string_view text) {
  std::string literal = "\"";
  for (const char c : text) {
    const bool plain = !Slug({&c, 1}).empty() || std::string_view(" _-+.,:=()%").contains(c);
    literal += plain ? std::string(1, c) : Format("\\{:03o}", static_cast<unsigned char>(c));
  }
  return literal + '"';
}

std::string ColumnMacro(const InputMap& map, Index column) {
  return Numbered("$_X", column, map.columns()[column].name);
}

std::string LevelMacro(const InputMap& map, Index column, Index level) {
  return Numbered(ColumnMacro(map, column) + "_", level, map.columns()[column].levels[level]);
}

}  // namespace rbfnet
