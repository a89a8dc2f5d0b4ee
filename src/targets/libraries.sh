# shellcheck shell=bash disable=SC2154  # ./dev sets cores
# The WebAssembly compiler and the engine's libraries built with it. ./dev reads this file.
# Both are kept in the user's cache, since they take minutes to make.

web_cache=${XDG_CACHE_HOME:-$HOME/.cache}/gradstep
web_prefix=$web_cache/wasm
# Debian source packages, in the order in which they are built. Each has a build_NAME below.
web_libraries=(gmp mpfr4 zlib fmtlib nlohmann-json3 utf8proc)

need_emscripten() {
  local version
  version=$(emcc -dumpversion 2>/dev/null || echo 0)
  [ "${version%%.*}" -lt 4 ] || return 0
  if [ ! -x "$web_cache/binaryen/bin/wasm-opt" ]; then
    if ! have micromamba; then
      say "the page needs Emscripten 4 or later: put its emcc on the PATH, or install micromamba"
      return 1
    fi
    say "installing Emscripten from conda-forge in $web_cache"
    micromamba create -y -q -p "$web_cache/emscripten" -c conda-forge emscripten=4.0.9 >&2
    # The package brings Binaryen 117, which cannot optimise what its compiler writes.
    micromamba create -y -q -p "$web_cache/binaryen" -c conda-forge binaryen=121 >&2
  fi
  export PATH=$web_cache/emscripten/bin:$PATH EM_BINARYEN_ROOT=$web_cache/binaryen
}

# fetch_sources PACKAGE...: unpacks them here, from where the system takes its packages. The lists
# of sources are kept here too, so this needs no root and changes nothing in the system.
fetch_sources() {
  local options=(-qq -o Dir::Etc::SourceList="$PWD/sources.list" -o Dir::Etc::SourceParts=/dev/null
    -o Dir::State::Lists="$PWD/lists" -o Dir::Cache="$PWD" -o APT::Sandbox::User="$(id -un)")
  mkdir -p lists/partial
  # shellcheck disable=SC2016  # apt fills these in
  apt-get indextargets --format '$(ORIGIN) deb-src $(REPO_URI) $(RELEASE) $(COMPONENT)' |
    sed -En 's/^(Debian|Ubuntu) (deb-src)/\2/p' | sort -u >sources.list
  [ -s sources.list ] || say "apt has no lists of packages yet: run apt-get update"
  apt-get "${options[@]}" update
  apt-get "${options[@]}" source "$@"
}

# emcc takes longer to start than its compiler takes over a small file, and GMP and MPFR are a
# thousand small files. So the C libraries call the compiler itself.
wasm_cc() {
  echo "$(em-config LLVM_ROOT)/clang -target wasm32-unknown-emscripten" \
    "--sysroot=$(em-config CACHE)/sysroot"
}

configure_for_wasm() {
  ./configure --host=none --prefix="$web_prefix" --disable-shared --disable-maintainer-mode \
    --disable-dependency-tracking CC="$(wasm_cc)" CC_FOR_BUILD=cc CFLAGS=-O2 AR=emar \
    RANLIB=emranlib NM="$(em-config LLVM_ROOT)/llvm-nm" LIBS="-lc -ldlmalloc -lcompiler_rt" \
    LDFLAGS="-nostdlib -Wl,--no-entry,--export-if-defined=main" "$@"
}

install_with_cmake() {
  CFLAGS=-Os CXXFLAGS="-Os -fwasm-exceptions" emcmake cmake -S . -B wasm -G Ninja \
    -DCMAKE_BUILD_TYPE=MinSizeRel -DCMAKE_INSTALL_PREFIX="$web_prefix" -DBUILD_SHARED_LIBS=OFF "$@"
  cmake --build wasm --target install
}

build_gmp() {
  # Debian's source leaves out the manual.
  sed -i 's| doc/Makefile | |' configure
  sed -i '/^SUBDIRS/s/ doc$//' Makefile.in
  configure_for_wasm --disable-assembly
  make -j "$cores" install
  cp gmpxx.h "$web_prefix/include"
}

build_mpfr4() {
  configure_for_wasm --with-gmp="$web_prefix" --disable-thread-safe --disable-float128 \
    --disable-decimal-float
  make -j "$cores" -C src install
}

build_zlib() {
  local compile
  read -ra compile <<<"$(wasm_cc) -Os -c -I. -DZ_HAVE_UNISTD_H -DNOCRYPT -DIOAPI_NO_64"
  "${compile[@]}" {adler32,crc32,deflate,trees,zutil}.c contrib/minizip/{ioapi,zip}.c
  emar rcs "$web_prefix/lib/libz.a" {adler32,crc32,deflate,trees,zutil}.o
  emar rcs "$web_prefix/lib/libminizip.a" {ioapi,zip}.o
  install -D -t "$web_prefix/include" zlib.h zconf.h
  install -D -t "$web_prefix/include/minizip" contrib/minizip/{ioapi,zip}.h
}

build_fmtlib() { install_with_cmake -DFMT_TEST=OFF -DFMT_DOC=OFF; }
build_nlohmann-json3() { install_with_cmake -DJSON_BuildTests=OFF; }
build_utf8proc() { install_with_cmake; }

need_wasm_libraries() {
  local name missing=() work=$web_cache/wasm-sources
  for name in "${web_libraries[@]}"; do
    [ -f "$web_prefix/$name.built" ] || missing+=("$name")
  done
  [ ${#missing[@]} -gt 0 ] || return 0
  if ! on_debian; then
    say "the page is built on Debian or Ubuntu, from their sources of ${missing[*]}"
    return 1
  fi
  need gcc libc6-dev make m4 dpkg-dev cmake ninja-build
  rm -rf "$work"
  mkdir -p "$work" "$web_prefix"
  say "building ${missing[*]} for WebAssembly, once; the logs are in $work"
  (cd "$work" && fetch_sources "${missing[@]}" >sources.log)
  embuilder build libc libdlmalloc libcompiler_rt >"$work/emscripten.log" 2>&1
  for name in "${missing[@]}"; do
    (cd "$work/$name"-*/ && "build_$name") >"$work/$name.log" 2>&1
    touch "$web_prefix/$name.built"
  done
  rm -rf "$work"
}
