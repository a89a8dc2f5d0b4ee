# shellcheck shell=bash disable=SC2154  # ./dev sets root, cores and cache
# Builds the libraries from Debian's sources for WebAssembly and for Windows, which have no packages
# of them. They are kept in the user's cache, since they take minutes to make. ./dev reads this file.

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

# Each tools_for_TARGET sets the compiler, the archiver, and how to run configure and CMake.
tools_for_wasm() {
  embuilder build libc libdlmalloc libcompiler_rt
  # emcc takes longer to start than its compiler takes over a small file, and GMP and MPFR are a
  # thousand small files. So the C libraries call the compiler itself.
  compiler=("$(em-config LLVM_ROOT)/clang" -target wasm32-unknown-emscripten
    "--sysroot=$(em-config CACHE)/sysroot")
  archiver=emar
  configure_options=(--host=none AR=emar RANLIB=emranlib NM="$(em-config LLVM_ROOT)/llvm-nm"
    LIBS="-lc -ldlmalloc -lcompiler_rt" LDFLAGS="-nostdlib -Wl,--no-entry,--export-if-defined=main"
    --disable-thread-safe)
  run_cmake=(env CXXFLAGS=-fwasm-exceptions emcmake cmake)
}

tools_for_windows() {
  compiler=(x86_64-w64-mingw32-gcc-posix)
  archiver=x86_64-w64-mingw32-ar
  configure_options=(--host=x86_64-w64-mingw32 --enable-thread-safe)
  run_cmake=(cmake --toolchain "$root/src/targets/windows.cmake")
}

run_configure() {
  ./configure --prefix="$prefix" --disable-shared --disable-maintainer-mode \
    --disable-dependency-tracking CC="${compiler[*]}" CC_FOR_BUILD=cc CFLAGS=-O2 \
    "${configure_options[@]}" "$@"
}

install_with_cmake() {
  "${run_cmake[@]}" -S . -B cross -G Ninja -DCMAKE_BUILD_TYPE=MinSizeRel \
    -DCMAKE_INSTALL_PREFIX="$prefix" -DBUILD_SHARED_LIBS=OFF "$@"
  cmake --build cross --target install
}

build_gmp() {
  # Debian's source leaves out the manual.
  sed -i 's| doc/Makefile | |' configure
  sed -i '/^SUBDIRS/s/ doc$//' Makefile.in
  run_configure --disable-assembly
  make -j "$cores" install
  cp gmpxx.h "$prefix/include"
}

build_mpfr4() {
  run_configure --with-gmp="$prefix" --disable-float128 --disable-decimal-float
  make -j "$cores" -C src install
}

build_zlib() {
  "${compiler[@]}" -Os -c -I. -DZ_HAVE_UNISTD_H -DNOCRYPT -DIOAPI_NO_64 \
    {adler32,crc32,deflate,trees,zutil}.c contrib/minizip/{ioapi,zip}.c
  "$archiver" rcs "$prefix/lib/libz.a" {adler32,crc32,deflate,trees,zutil}.o
  "$archiver" rcs "$prefix/lib/libminizip.a" {ioapi,zip}.o
  install -D -t "$prefix/include" zlib.h zconf.h
  install -D -t "$prefix/include/minizip" contrib/minizip/{ioapi,zip}.h
}

build_fmtlib() { install_with_cmake -DFMT_TEST=OFF -DFMT_DOC=OFF; }
build_nlohmann-json3() { install_with_cmake -DJSON_BuildTests=OFF; }
build_utf8proc() { install_with_cmake; }
build_cli11() { install_with_cmake -DCLI11_BUILD_{TESTS,EXAMPLES,DOCS}=OFF; }

# need_libraries TARGET [SOURCE_PACKAGE...]: builds the engine's and these into $cache/TARGET.
need_libraries() {
  local name missing=() prefix=$cache/$1 work=$cache/$1-sources
  local compiler archiver configure_options run_cmake
  for name in gmp mpfr4 zlib fmtlib nlohmann-json3 utf8proc "${@:2}"; do
    [ -f "$prefix/$name.built" ] || missing+=("$name")
  done
  [ ${#missing[@]} -gt 0 ] || return 0
  if ! on_debian; then
    say "this is built on Debian or Ubuntu, from their sources of ${missing[*]}"
    return 1
  fi
  need gcc libc6-dev make m4 dpkg-dev cmake ninja-build
  rm -rf "$work"
  mkdir -p "$work" "$prefix"
  say "building ${missing[*]} for $1, once; the logs are in $work"
  (cd "$work" && fetch_sources "${missing[@]}" >sources.log)
  "tools_for_$1" >"$work/tools.log" 2>&1
  for name in "${missing[@]}"; do
    (cd "$work/$name"-*/ && "build_$name") >"$work/$name.log" 2>&1
    touch "$prefix/$name.built"
  done
  rm -rf "$work"
}
