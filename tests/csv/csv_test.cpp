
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
        "a,b,c\n1234.5,x,1\n# said \"stop, twice\n-2,y,\n#0,0,0\n0.25,x,3\n",
        "TOA5,Field,CR1000,1,Hourly\na,b,c\nkg,,m\nAvg,,Smp\n1234.5,x,1\n-2,y,\n0.25,x,3\n",
        "# b is a code, and a, the mass\na,b,c\n1234.5,x,1\n-2,y,\n0.25,x,3\nBy the lab,,\n",
        "a b c\n1234.5 x 1\n-2 y nan\n0.25 x 3\nSource: the lab at home\n",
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
      {"a,b\n24/07/20,1\n24/07/21,2\n", "line 2", "ymd"},
      {"a,b\n13/07/99,1\n14/07/67,2\n", "line 3", "--last-year"},
      {"a,b\n1,1\n#DIV/0!,2\n3,3\n", "line 3", "not a number"},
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

TEST(Csv, ShortDatesTakeTheOrderThatTheirColumnShows) {
  EXPECT_EQ(Understood("a\n70/01/13\n70/01/02\n"), "a: 12 1\n");
  EXPECT_EQ(Understood("a\n13/01/24\n14/01/24\n"), "a: 19735 19736\n");
  EXPECT_EQ(Understood("a\n24.01.13\n", {.date_order = DateOrder::kYearFirst}), "a: 19735\n");
  EXPECT_EQ(Understood("a\n31/12/68\n", {.last_year = 2020}), "a: -366\n");
}

TEST(Csv, DurationsAndLongCodesKeepTheirMeaning) {
  EXPECT_EQ(
      Understood("a,b\n2 days 06:00:00,9007199254740993\n-1 days +12:00:00,9007199254740992\n"),
      "a: 2.25 -0.5\nb: 9007199254740993 9007199254740992\n");
  EXPECT_EQ(Understood("a\n06:00:00\n36:00:00\n"), "a: 0.25 1.5\n");
}

TEST(Csv, TheLastLetterSurvivesAnEncodingThatHoldsItBack) {
  EXPECT_EQ(Understood("a\nNam", {.encoding = "cp1258"}), "a: Nam\n");
}

TEST(Csv, AHeaderMayStartWithAHashOrBeAbsentBelowATitle) {
  EXPECT_EQ(Understood("#,n,up\n1,5,up\n2,6,down\n", {.expected = {"up"}}),
            "#: 1 2\nn: 5 6\nup: up down\n");
  for (const char* title : {"2", "Point count = 2", "Points = 2", "North lake", "# x y z"}) {
    EXPECT_EQ(Understood(Format("{}\n1 2 3\n4 5 6\n", title), {.numbers_mean_no_header = true}),
              "x0: 1 4\nx1: 2 5\nx2: 3 6\n")
        << title;
  }
  EXPECT_EQ(Understood("p,NA\nq,1\n", {.header = false}), "x0: p q\nx1: nan 1\n");
}

TEST(Csv, TotalsAreKnownByTheirArithmetic) {
  const auto rows = [](const char* last, const CsvOptions& options = {}) {
    const std::string text = "item,a,b\nAll Total,2,1\nq,3,1\nr,2,2\ns,3,2\nt,2,1\n";
    return ParseCsv(Context(), text + last, "f.csv", options).rows;
  };
  for (const char* total : {"Total,12,7", "Gesamt,12,7", ",12,", "Sum,12,1.4", "Total,12"})
    EXPECT_EQ(rows(total), 5) << total;
  for (const char* row : {"Total,2,1", "u,12,1", "u,900,800"}) EXPECT_EQ(rows(row), 6) << row;
  EXPECT_EQ(rows("Total,12,7", {.keep_rows_numeric_in = std::vector<std::string>{"a"}}), 6);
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
