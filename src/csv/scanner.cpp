#include "csv/scanner.h"

#include "table/text.h"

namespace rbfnet {

void CsvScanner::TakeQuoted() {
  unquoted_.clear();
  for (++at_; !done(); ++at_) {
    if (*at_ == '"') {
      ++at_;
      if (done() || *at_ != '"') return;
    }
    if (*at_ == '\n') ++lines_;
    if (*at_ != '\r') unquoted_.push_back(*at_);
  }
  quote_unclosed_ = true;
}

std::string_view CsvScanner::Field() {
  at_ = SkipBlanks(at_);
  const bool quoted = !done() && *at_ == '"';
  if (quoted) TakeQuoted();
  const char* stop = at_;
  while (!EndsField(stop)) ++stop;
  const std::string_view bare(at_, stop);
  Finish(stop);
  return Trim(quoted ? unquoted_.append(bare) : bare);
}

std::string_view CsvScanner::Line() {
  const std::string_view rest(at_, end_);
  const std::string_view line = rest.substr(0, rest.find_first_of("\r\n"));
  Finish(line.end());
  return line;
}

std::vector<std::string> CsvScanner::Record() {
  std::vector<std::string> fields;
  do {
    fields.emplace_back(Field());
  } while (!record_ended_);
  return fields;
}

}  // namespace rbfnet
