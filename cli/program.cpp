#include "cli/main.h"

int main(int argc, char** argv) { return rbfnet::cli::Main({argv + 1, argv + argc}); }
