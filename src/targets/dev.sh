# shellcheck shell=bash disable=SC2154  # ./dev sets root, cache and the lists of packages
# The part of ./dev that builds for other machines, and holds those builds to the native one.

# Ubuntu keeps the packages for other processors on other servers.
can_cross_build() { grep -qsx ID=debian /etc/os-release && [ "$(uname -m)" = x86_64 ]; }

# need_foreign ARCHITECTURE PACKAGE...: Debian's builds for another processor, beside our own.
need_foreign() {
  local package libraries=()
  dpkg --print-foreign-architectures | grep -qx "$1" || as_root dpkg --add-architecture "$1"
  for package in "${@:2}"; do
    if apt-cache show --no-all-versions "$package" | grep -x 'Multi-Arch: same' >/dev/null; then
      libraries+=("$package:$1")
    fi
  done
  need "${libraries[@]}"
}

# package_for TARGET [CMAKE_OPTION...]: builds in build-TARGET, and leaves the package in build.
package_for() {
  configure "build-$1" -DBUILD_TESTING=OFF --toolchain "$root/src/targets/$1.cmake" "${@:2}"
  compile "build-$1"
  (cd "$root/build-$1" && cpack -B "$root/build" >&2)
}

package_for_others() {
  need "${build_packages[@]}" g++-mingw-w64-x86-64-posix g++-aarch64-linux-gnu qemu-user
  need_libraries windows cli11
  package_for windows -DCMAKE_FIND_ROOT_PATH="$cache/windows"
  need_foreign arm64 "${build_packages[@]}"
  package_for arm
}

package() {
  local generators=TGZ
  build_binary
  compile build manual
  if on_debian; then
    need dpkg-dev file
    generators+=";DEB"
  fi
  (cd "$root/build" && cpack -G "$generators" >&2)
  if can_cross_build; then
    package_for_others
  else
    say "the packages for Windows and for Arm are made on Debian, on x86-64"
  fi
}

test_other_machines() {
  if ! can_cross_build; then
    say "the builds for other machines are tested on Debian, on x86-64"
    return
  fi
  build_binary
  need "${test_packages[@]}" wine wine64 clang-16
  package_for_others
  need_foreign i386 "${build_packages[@]}" "${test_packages[@]}" libc++{,abi}-16-dev libstdc++-12-dev
  configure build-i386 -DCMAKE_BUILD_TYPE=Unoptimised --toolchain "$root/src/targets/i386.cmake"
  compile build-i386 gradstep
  compile build-i386 number_tests
  "$root/build-i386/tests/number_tests"
  WINEPREFIX=$cache/wine python3 -B "$root/tests/targets/targets_test.py" "$root"
}
