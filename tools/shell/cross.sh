# shellcheck shell=bash
# Builds Zstandard for another system, from the source that Debian has for its own package.

fetch_zstd_source() (
  mkdir -p build/zstd/{lists/partial,sources}
  cd build/zstd || exit
  # Lists of its own, so that the system's stay as they are.
  local list apt=(apt-get -qq -o "Dir::Etc::SourceList=/dev/null" -o "Dir::Etc::SourceParts=$PWD/sources"
    -o "Dir::State::Lists=$PWD/lists" -o "Dir::Cache=$PWD/cache" -o "APT::Sandbox::User=$(id -un)")
  for list in /etc/apt/sources.list /etc/apt/sources.list.d/{debian,ubuntu}.sources; do
    [[ ! -f $list ]] || sed -E 's/^(Types: *)?deb( |$)/\1deb-src\2/' "$list" >"sources/${list##*/}"
  done
  "${apt[@]}" update
  "${apt[@]}" source --download-only "libzstd/$(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release)"
  dpkg-source --extract ./*.dsc source >/dev/null 2>&1
)

# Leaves build/zstd/TRIPLET/libzstd.a.
build_zstd_for() (
  local triplet=$1 compiler=$1-gcc archiver=$1-ar
  [[ $triplet != *emscripten ]] || compiler=emcc archiver=emar
  [[ ! -f build/zstd/$triplet/libzstd.a ]] || exit 0
  [[ -d build/zstd/source ]] || fetch_zstd_source
  mkdir -p "build/zstd/$triplet"
  cd "build/zstd/$triplet" || exit
  "$compiler" -c -O1 -DZSTD_DISABLE_ASM ../source/lib/{common,compress,decompress}/*.c
  "$archiver" rcs libzstd.a ./*.o
)

# Debian 12's Emscripten is too old. It leaves one from conda-forge on the PATH, with its Node.js.
install_emscripten() {
  local prefix=$PWD/build/emscripten
  if [[ ! -x $prefix/bin/emcc ]]; then
    command -v micromamba >/dev/null || { echo "The platform wasm needs micromamba, to install Emscripten." >&2 && return 1; }
    micromamba create --yes --quiet --prefix "$prefix" --channel conda-forge emscripten=4
  fi
  export PATH=$prefix/bin:$PATH CONDA_PREFIX=$prefix
}
