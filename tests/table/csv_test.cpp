
#include "core/format.h"
#include "table/interpret.h"
#include "table/numbers.h"
#include "table/times.h"
#include "tests/support/reference.h"

namespace rbfnet::testing {
namespace {

// Every cell as the encoder would understand it.
std::string Understood(const std::string& text, const CsvOptions& options = {}) {
  const Context context;
  const Table table = InterpretInputs(context, ParseCsv(context, text, "f.csv", options));
  std::string cells;
  for (const Column& column : table.columns) {
    cells += column.name + ":";
    for (Index i = 0; i < table.rows; ++i) {
      cells += " " + (column.has_levels() && column[i] >= 0
                          ? column.levels[static_cast<Index>(column[i])]
                          : Format("{}", column[i]));
    }
    cells += "\n";
  }
  return cells;
}

std::string Refusal(const std::string& text) {
  return MessageOf([&] { Understood(text); });
}

TEST(Csv, OrdinarySpellingsGiveTheCleanTable) {
  for (const char* text :
       {"a,b,c\n1234.5,x,1\n-2,y,\n0.25,x,3\n", "a;b;c\n1234,5;x;1\n-2;y;\n0,25;x;3",
        "a;b;c\r1.234,5;x;1\r-2;y;NA\r0,25;x;3\r",
        "a\tb\tc\n1234.5\tx\t1\n-2\ty\t#N/A\n.25\tx\t3\n",
        "\uFEFFa,b,c\r\n\"1,234.5\",\"x\",1\r\n(2),y,?\r\n25%,x,+3\r\n",
        "Report, 2026\nBy the lab\n\n a , b , c \n1234.5, x, 1\n\n,,\n-2, y, null\n0.25, x, 3\n\n",
        "Title,,,,\n,,,,\na,b,c,,\n1234.5,x,1,,\n-2,y,NaN,,\n0.25,x,3,,\n",
        ",a,b,c\n0,1234.5,x,1\n1,-2,y,\n2,0.25,x,3\n",
        "sep=;\na;b;c\n1 234,5;x;1\n\u22122;y;\n2,5e-1;x;3\n",
        "a,b,c\n1234.5,x,1\na,b,c\n-2,y,\n0.25,x,3\n",
        "a,b,c\nkg,,m\n1234.5,x,1\n-2,y,\n0.25,x,3\n1232.75,Total,4\n\nSource: the lab\n",
        "# a b c\n 1234.5  x 1\n-2 y nan\n0.25 x 3 \n"}) {
    EXPECT_EQ(Understood(text, {.expected = {"a"}}), "a: 1234.5 -2 0.25\nb: x y x\nc: 1 nan 3\n")
        << text;
  }
}

TEST(Csv, SpellingsOfOneLevelMergeButShortCodesDoNot) {
  EXPECT_EQ(Understood("a,b\nCaf\u00E9,Aa\nCAFE\u0301,aa\nCaf\u00E9,AA\n"),
            "a: Café Café Café\nb: Aa aa AA\n");
}

TEST(Csv, QuotesHoldDelimitersAndLineEnds) {
  EXPECT_EQ(Understood("a,b\n\"x,\"\"y\"\"\nz\",1\n5\" pipe,2\n"),
            "a: x,\"y\"\nz 5\" pipe\nb: 1 2\n");
}

TEST(Csv, FaultsNameTheirLineAndTheirCure) {
  const std::vector<std::array<const char*, 3>> cases = {
      {"a,b\n\"1,234\",1\n\"2,500\",2\n", "line 2", "--decimal"},
      {"a;b\n1.234;1\n2.500;2\n", "line 2", "--decimal"},
      {"a,b\n03/04/2026,1\n05/06/2026,2\n", "line 2", "--date-order"},
      {"1,2\n3,4\n", "line 1", "--no-header"},
      {"a,b\n1,1\n\n2,2\noops,3\n", "line 5", "--categorical"},
      {"a,b\n1,1\ninf,2\n", "line 3", "infinite"},
      {"a,b\n1,2\n3,4\n5\n", "line 4", "1 fields"},
      {"a,b\n1,2\n3,4\n5,6,7\n", "line 4", "more fields"},
      {"a,b\n1,2\n3,4\n\"5,6\n7,8\n", "line 4", "never closed"},
      {"a,b\n1,caf\xE9\n", "line 2", "--encoding"},
      {"\n\n", "f.csv", "empty"}};
  for (const auto& [text, place, cure] : cases) {
    const std::string message = Refusal(text);
    EXPECT_TRUE(message.contains(place) && message.contains(cure)) << text << " gave " << message;
  }
}

TEST(Csv, OptionsAndOtherCellsSettleWhatIsAmbiguous) {
  EXPECT_EQ(Understood("a,b\n\"1,234\",1\n", {.decimal = ','}), "a: 1.234\nb: 1\n");
  EXPECT_EQ(Understood("a,b\n\"1,234\",1.5\n"), "a: 1234\nb: 1.5\n");
  EXPECT_EQ(Understood("a;b\n1.234;1,5\n"), "a: 1234\nb: 1.5\n");
  EXPECT_EQ(Understood("a,b\n03/01/1970,1\n13/01/1970,2\n"), "a: 2 12\nb: 1 2\n");
  EXPECT_EQ(Understood("a,b\n01/03/1970,1\n", {.date_order = DateOrder::kMonthFirst}),
            "a: 2\nb: 1\n");
  EXPECT_EQ(Understood("a,b\ncaf\xE9,1\n", {.encoding = "windows-1252"}), "a: café\nb: 1\n");
}

TEST(Csv, ALargeFileKeepsItsValuesAndLinesAcrossChunks) {
  Random random(1);
  Matrix values = RandomMatrix(random, 120'000, 1);
  for (Index i = 0; i < values.rows(); i += 2) values(i, 0) = std::round(values(i, 0) * 1e9) / 1e5;
  std::string text = "a,b,c\n";
  for (Index i = 0; i < values.rows(); ++i)
    text += Format("{},\"line\n{}\",{}\n", values(i, 0), i % 7, i == 100'000 ? "word" : "1");
  const Table table = ParseCsv(Context({.threads = 3}), text, "f.csv");
  EXPECT_EQ(GatherRows(table.Select(std::vector<std::string>{"a"})), values);
  EXPECT_EQ(table.columns[1].levels[static_cast<Index>(table.columns[1][119'999])], "line\n5");
  EXPECT_TRUE(Refusal(text).starts_with("f.csv, line 200002, column 'c'"));
}

TEST(Times, SpellingsOfOneMomentAgree) {
  for (const char* text :
       {"2026-03-04 18:00", "2026-03-04T18:00:00Z", "2026-03-04T20:00:00.000+02:00",
        "2026/3/4 6:00 PM", "4.3.2026 18:00:00", "04/03/26 18:00", "4 March 2026 18:00",
        "04-Mar-2026 18:00", "Mar 4, 2026, 6:00:00 pm"}) {
    EXPECT_EQ(ParseTime(text), 20516.75) << text;
  }
  EXPECT_EQ(TimeText(20516.75), "2026-03-04 18:00:00");
  for (const char* text : {"2026-02-30", "10-20", "1.2.3", "May"})
    EXPECT_FALSE(ParseTime(text)) << text;
}

TEST(Numbers, WhatIsNotANumberIsRefused) {
  for (const char* text : {"", "-", "1,23", "1,2345", "12 kg", "1.2.3", "--1", "0x10", "1-2", "$"})
    EXPECT_FALSE(ParseNumber(text)) << text;
}

}  // namespace
}  // namespace rbfnet::testing
