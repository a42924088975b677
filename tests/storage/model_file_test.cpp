#include "tests/support/reference.h"

namespace rbfnet::testing {
namespace {

Table Penguins() { return ReadCsv(Context(), RBFNET_SOURCE_DIR "/examples/penguins.csv"); }

Model SmallModel(const char* target) {
  const std::vector<std::string> names = {target};
  const Table table = Penguins();
  return Fit(table.Without(names), table.Select(names),
             {.unit_count = 3, .centers = Placement::kKMeans, .consequent = Consequent::kLinear})
      .model;
}

TEST(ModelFile, ARoundTripIsExact) {
  const Model model = SmallModel("species");
  const Model again = Deserialize(Serialize(model));
  EXPECT_EQ(again.Predict(Penguins()), model.Predict(Penguins()));
  EXPECT_EQ(Serialize(again), Serialize(model));
}

TEST(ModelFile, EveryTruncationAndEveryFlippedByteIsRefused) {
  const std::string bytes = Serialize(SmallModel("island"));
  for (std::size_t at = 0; at < bytes.size(); ++at) {
    std::string flipped = bytes;
    flipped[at] = static_cast<char>(static_cast<unsigned char>(flipped[at]) ^ (1U << (at % 8)));
    EXPECT_THROW((void)Deserialize(flipped), InvalidData) << at;
    EXPECT_THROW((void)Deserialize(bytes.substr(0, at)), InvalidData) << at;
  }
}

TEST(ModelFile, ANewerVersionSaysToUpgrade) {
  std::string bytes = Serialize(SmallModel("species"));
  bytes[bytes.find(R"("version":"2")") + 11] = '9';
  EXPECT_NE(MessageOf([&] { (void)Deserialize(bytes); }).find("upgrade"), std::string::npos);
}

}  // namespace
}  // namespace rbfnet::testing
