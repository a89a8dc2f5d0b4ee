# shellcheck shell=bash disable=SC2154  # ./dev sets root, cores and cache
# The web page's part of ./dev, which reads this file.

web_work=$root/build-web

need_emscripten() {
  local version
  version=$(emcc -dumpversion 2>/dev/null || echo 0)
  [ "${version%%.*}" -lt 4 ] || return 0
  if [ ! -x "$cache/binaryen/bin/wasm-opt" ]; then
    if ! have micromamba; then
      say "the page needs Emscripten 4 or later: put its emcc on the PATH, or install micromamba"
      return 1
    fi
    say "installing Emscripten from conda-forge in $cache"
    micromamba create -y -q -p "$cache/emscripten" -c conda-forge emscripten=4.0.9 >&2
    # The package brings Binaryen 117, which cannot optimise what its compiler writes.
    micromamba create -y -q -p "$cache/binaryen" -c conda-forge binaryen=121 >&2
  fi
  export PATH=$cache/emscripten/bin:$PATH EM_BINARYEN_ROOT=$cache/binaryen
}

# The packages live outside the source, which links to them so that its imports find them.
need_npm_packages() {
  local version
  version=$(node --version 2>/dev/null || echo v0)
  version=${version%%.*}
  # Emscripten's package brings a recent Node.js.
  [ "${version#v}" -ge 20 ] || need_emscripten
  if ! cmp -s "$root/src/web/package-lock.json" "$web_work/installed.json"; then
    say "installing the page's npm packages"
    mkdir -p "$web_work"
    cp "$root"/src/web/package{,-lock}.json "$web_work"
    (cd "$web_work" && npm ci --ignore-scripts --no-audit --no-fund --loglevel=error >&2)
    cp "$root/src/web/package-lock.json" "$web_work/installed.json"
  fi
  ln -sfn ../../build-web/node_modules "$root/src/web/node_modules"
  ln -sfn ../../build-web/node_modules "$root/tests/web/node_modules"
  export PATH=$web_work/node_modules/.bin:$PATH
}

build_engine() {
  need_emscripten
  need cmake ninja-build
  need_libraries wasm
  if [ ! -f "$web_work/engine/build.ninja" ]; then
    emcmake cmake -S "$root" -B "$web_work/engine" -G Ninja --log-level=WARNING \
      -DCMAKE_BUILD_TYPE=MinSizeRel -DCMAKE_CXX_FLAGS_MINSIZEREL="-Oz -DNDEBUG" \
      -DBUILD_TESTING=OFF -DCMAKE_FIND_ROOT_PATH="$cache/wasm" >&2
  fi
  compile build-web/engine engine
}

build_page() {
  need_npm_packages
  need fonts-lmodern libharfbuzz-bin
  build_engine
  tsx "$root/src/web/tools/build.ts"
}

web() {
  case "${1:-}" in
    build) build_page ;;
    "" | [0-9]*)
      build_page
      exec tsx "$root/src/web/tools/serve.ts" "${1:-8000}"
      ;;
    *) usage >&2 && exit 2 ;;
  esac
}

lint_page() {
  need_npm_packages
  say prettier, tsc and eslint
  prettier --config src/web/package.json --log-level warn --check '{src,tests}/web/**/*.{ts,tsx,js,css}'
  tsc -p src/web
  eslint --config src/web/eslint.config.js --max-warnings 0 src/web tests/web
}

test_page() {
  build_binary
  need_chromium
  build_page
  tsx --test --test-concurrency="$cores" --test-reporter=spec "$root"/tests/web/*.test.ts
}

bench_page() {
  need_chromium
  build_page
  tsx "$root/tests/web/bench.ts"
}
