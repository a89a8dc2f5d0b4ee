# shellcheck shell=bash disable=SC2154  # ./dev sets root and cores
# The web page's part of ./dev, which reads this file.

web_work=$root/build-web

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
  need_wasm_libraries
  if [ ! -f "$web_work/engine/build.ninja" ]; then
    emcmake cmake -S "$root" -B "$web_work/engine" -G Ninja --log-level=WARNING \
      -DCMAKE_BUILD_TYPE=MinSizeRel -DCMAKE_CXX_FLAGS_MINSIZEREL="-Oz -DNDEBUG" \
      -DBUILD_TESTING=OFF -DCMAKE_FIND_ROOT_PATH="$web_prefix" >&2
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
