#!/usr/bin/env bash
# Runs the kernels' tests on aarch64 under qemu. `./run arm` calls it.
#
# The kernels are the only code that differs between processors. They are compiled here by hand,
# because they need no library but Highway's headers, and the newest cross compiler may be older
# than the one that the CMake project requires.
set -euo pipefail
cd "$(dirname "$0")/.."
readonly work=$PWD/build/arm gtest=/usr/src/googletest/googletest
readonly compiler=$work/tools/bin/aarch64-conda-linux-gnu-g++

[[ -x $compiler ]] || micromamba create --quiet --yes --channel conda-forge --prefix "$work/tools" gxx_impl_linux-aarch64
ln -sfn /usr/include/hwy "$work/hwy" # The rest of /usr/include is for this processor.
"$compiler" --version | head -n 1

flags=(-std=c++23 -Wno-psabi -ffp-contract=off -fno-math-errno -I "$PWD" -I "$PWD/include" -I "$PWD/src" -isystem "$work"
  -isystem "$gtest" -isystem "$gtest/include")
"$compiler" "${flags[@]}" -O3 -fschedule-insns -fsched-pressure -c src/kernels/kernels.cpp -o "$work/kernels.o" &
kernels=$!
printf '#include "%s"\n' tests/kernels/*_test.cpp src/core/matrix.cpp "$gtest"/src/gtest{-all,_main}.cc >"$work/tests.cpp"
"$compiler" "${flags[@]}" -Og -c "$work/tests.cpp" -o "$work/tests.o"
wait $kernels
"$compiler" -static "$work"/{kernels,tests}.o -pthread -o "$work/tests"
qemu-aarch64 "$work/tests" --gtest_brief=1
