#!/usr/bin/env bash
# Tries every way to install, away from this checkout. `./run package` calls it.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

# Python 3.11 has a wheel of its own, and that of 3.12 must serve the latest too.
for version in 3.11 3.12 latest; do
  micromamba create --quiet --yes --channel conda-forge --prefix "$work/python-$version" "python=${version/latest/*}"
done

# The wheels are built from the sdist, so that it is proved too.
python3 -m venv tools
tools/bin/pip install --quiet abi3audit auditwheel build patchelf
tools/bin/python -m build --sdist --outdir built "$root" >build.log || { cat build.log; exit 1; }
for version in 3.11 3.12; do
  "python-$version/bin/python" -m pip wheel --quiet --no-deps --wheel-dir built built/*.tar.gz
done
rm -rf "$root/dist"
PATH=$work/tools/bin:$PATH auditwheel repair --wheel-dir "$root/dist" built/*.whl
cp built/*.tar.gz "$root/dist"
stable=$(ls "$root"/dist/*-cp312-abi3-*.whl)
tools/bin/abi3audit --strict "$stable"
for file in rbfnet/_core.pyi rbfnet/py.typed licenses/NOTICE licenses/MIT.txt; do
  python3 -m zipfile --list "$stable" | grep "$file" >/dev/null
done

# try_wheel PYTHON WHEEL [REQUIREMENT ...]: with nothing on the PATH, and so no compiler.
try_wheel() {
  rm -rf clean
  "python-$1/bin/python" -m venv clean
  local -r bin=$work/clean/bin
  PATH=$bin "$bin/pip" install --quiet --only-binary :all: "$2[parquet,excel]" pandas polars pytest xlsxwriter "${@:3}"
  "$bin/python" --version
  "$bin/pip" list 2>/dev/null | grep -E '^(numpy|scipy|scikit-learn|pyarrow|python.calamine) '
  PATH=$bin rbfnet fit "$root/examples/concrete.csv" --target compressive_strength -o concrete.rbf
  PATH=$bin python -m pytest -p no:cacheprovider "$root"/tests/python/test_{arrays,classic,formats,frames,partial_fit}.py
}
try_wheel 3.12 "$stable"
try_wheel latest "$stable"
# Each lower bound in pyproject.toml, at the last patch of its release.
mapfile -t floors < <(grep -E '^(dependencies|parquet|excel) ' "$root/pyproject.toml" | grep -oP '[\w-]+>=[\d.]+' | sed 's/>=/==/; s/$/.*/')
try_wheel 3.11 "$root"/dist/*-cp311-*.whl "${floors[@]}"

tar --extract --file built/*.tar.gz --one-top-level=source --strip-components=1
mkdir user
cp "$root/examples/tour.cpp" user/
cat >user/CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 4.4)
project(user CXX)
if(SOURCE)
  include(FetchContent)
  FetchContent_Declare(rbfnet URL ${SOURCE})
  FetchContent_MakeAvailable(rbfnet)
else()
  find_package(rbfnet REQUIRED)
endif()
add_executable(user tour.cpp)
target_link_libraries(user PRIVATE rbfnet::rbfnet)
END

# build SOURCE FOLDER COMPILER [OPTION ...]
build() {
  local flags=
  [[ $3 == g++ ]] || flags=--gcc-install-dir=$(dirname "$(g++ -print-libgcc-file-name)")
  CXXFLAGS=$flags cmake -S "$1" -B "$2" -G Ninja --log-level=WARNING -DCMAKE_BUILD_TYPE=Release -DCMAKE_CXX_COMPILER="$3" "${@:4}"
  cmake --build "$2" --parallel "$(nproc)" >build.log || { cat build.log; exit 1; }
}
build user inside g++ -DSOURCE="$(ls "$work"/built/*.tar.gz)"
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
