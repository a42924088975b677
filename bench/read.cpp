// Prints the seconds that reading a CSV file takes.
#include <iostream>

#include "core/machine.h"
#include "rbfnet/table/csv.h"

int main(int argc, char** argv) {
  if (argc != 2) return 2;
  const double start = rbfnet::Now();
  const rbfnet::Table table = rbfnet::ReadCsv(rbfnet::Context(), argv[1]);
  std::cout << rbfnet::Now() - start << '\n';
}
