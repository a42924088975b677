// Times one job through the C++ interface, and prints the seconds of its best run.
//
//   rbfnet_features JOB TABLE.csv [MODEL.rbf | OPTION VALUE ...]
#include <print>

#include "core/machine.h"
#include "core/numeric.h"
#include "rbfnet/rbfnet.h"

namespace rbfnet {
namespace {

double BestSeconds(const std::function<void()>& work) {
  double best = kInfinity;
  for (const double end = Now() + 0.5; Now() < end;) {
    const double start = Now();
    work();
    best = std::min(best, Now() - start);
  }
  return best;
}

double TimeFit(const Table& table, std::span<const std::string> words) {
  FitOptions options;
  for (std::size_t n = 0; n + 1 < words.size(); n += 2) SetOption(options, words[n], words[n + 1]);
  const std::vector<std::string> target = {"y"};
  return BestSeconds([&] { (void)Fit(table.Without(target), table.Select(target), options); });
}

double TimeModel(const std::string& job, const Table& table, const std::string& path) {
  const Model model = Load(path);
  const std::vector<std::string> target = {"y"};
  const std::map<std::string, std::function<void()>> jobs = {
      {"predict", [&] { (void)model.Predict(table); }},
      {"float32", [&] { (void)model.Predict(table, Context(), Precision::kFloat32); }},
      {"std", [&] { (void)model.PredictStd(table); }},
      {"suggest", [&] { (void)Suggest(model); }},
      {"report",
       [&] { WriteReport(model, path + ".html", table.Without(target), table.Select(target)); }},
      {"interval", [&] { (void)model.PredictInterval(table); }},
      {"covered", [&] { (void)model.Covered(table); }},
      {"gradient", [&] { (void)model.Gradient(table); }},
      {"by_rule", [&] { (void)ExplainByRule(model, table); }},
      {"simplify", [&] { (void)Simplify(model, table.Without(target), table.Select(target)); }},
      {"rules", [&] { (void)RulesText(model); }},
      {"export", [&] { Export(model, path + ".h"); }},
      {"save", [&] { Save(model, path + ".copy"); }},
      {"load", [&] { (void)Load(path); }}};
  return BestSeconds(jobs.at(job));
}

double Time(std::span<const std::string> words) {
  if (words[0] == "read") return BestSeconds([&] { (void)ReadCsv(Context(), words[1]); });
  const Table table = ReadCsv(Context(), words[1]);
  if (words[0] == "fit") return TimeFit(table, words.subspan(2));
  if (words[0] != "interpolate") return TimeModel(words[0], table, words[2]);
  const Matrix points = GatherRows(table);
  const MatrixView sites = points.Cols(0, points.cols() - 1);
  return BestSeconds(
      [&] { (void)Interpolant(sites, points.Cols(sites.cols(), 1)).Evaluate(sites); });
}

}  // namespace
}  // namespace rbfnet

int main(int argc, char** argv) try {
  std::print("{}\n", rbfnet::Time(std::vector<std::string>(argv + 1, argv + argc)));
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 1;
}
