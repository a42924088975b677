#!/usr/bin/env bash
# Tries every way to install, away from this checkout. `./run package` calls it.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

# The wheel is built from the sdist, so that both are proved.
python3 -m venv tools
tools/bin/pip install --quiet auditwheel build patchelf
tools/bin/python -m build --outdir built "$root" >build.log || { cat build.log; exit 1; }
rm -rf "$root/dist"
PATH=$work/tools/bin:$PATH auditwheel repair --wheel-dir "$root/dist" built/*.whl
cp built/*.tar.gz "$root/dist"
for file in rbfnet/_core.pyi rbfnet/py.typed licenses/NOTICE licenses/MIT.txt; do
  python3 -m zipfile --list "$root"/dist/*.whl | grep "$file" >/dev/null
done

# try_wheel NAME [REQUIREMENT ...]
try_wheel() {
  python3 -m venv "$1"
  "$1/bin/pip" install --quiet --only-binary :all: "$root"/dist/*.whl pandas polars pyarrow pytest "${@:2}"
  "$1/bin/pip" list 2>/dev/null | grep -E '^(numpy|scipy|scikit-learn) '
  "$1/bin/rbfnet" fit "$root/examples/concrete.csv" --target compressive_strength -o concrete.rbf
  "$1/bin/python" -m pytest -p no:cacheprovider "$root"/tests/python/test_{arrays,classic,frames,growth,partial_fit}.py
}
try_wheel newest
# Each lower bound in pyproject.toml, at the last patch of its release.
mapfile -t floors < <(grep '^dependencies' "$root/pyproject.toml" | grep -oP '[\w-]+>=[\d.]+' | sed 's/>=/==/; s/$/.*/')
try_wheel oldest "${floors[@]}" "pyarrow<21" # Later ones need NumPy 2.

tar --extract --file built/*.tar.gz --one-top-level=source --strip-components=1
mkdir user
cp "$root/examples/fit_and_save.cpp" user/
cat >user/CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 4.4)
project(user CXX)
if(SOURCE)
  add_subdirectory(${SOURCE} rbfnet)
else()
  find_package(rbfnet REQUIRED)
endif()
add_executable(user fit_and_save.cpp)
target_link_libraries(user PRIVATE rbfnet::rbfnet)
END

# build SOURCE FOLDER COMPILER [OPTION ...]
build() {
  local flags=
  [[ $3 == g++ ]] || flags=--gcc-install-dir=$(dirname "$(g++ -print-libgcc-file-name)")
  CXXFLAGS=$flags cmake -S "$1" -B "$2" -G Ninja --log-level=WARNING -DCMAKE_BUILD_TYPE=Release -DCMAKE_CXX_COMPILER="$3" "${@:4}"
  cmake --build "$2" --parallel "$(nproc)" >build.log || { cat build.log; exit 1; }
}
build user inside g++ -DSOURCE="$work/source"
inside/user

build source library clang++-22
cmake --install library --prefix installed >/dev/null
mv installed moved
rm -rf source library
moved/bin/rbfnet --version
for compiler in g++ clang++-22; do
  build user "with-$compiler" "$compiler" -DCMAKE_PREFIX_PATH="$work/moved"
  "with-$compiler/user"
done
