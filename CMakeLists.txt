cmake_minimum_required(VERSION 3.20)
project(gradstep VERSION 0.2.0 LANGUAGES CXX
        DESCRIPTION "Solves gradient-descent and neural-network problems step by step")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# A folder is compiled as one translation unit, so that it reads its headers once.
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()

# Warnings are errors under the compiler that the project is tested with. A warning that a later
# compiler adds should not stop a user's build.
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION MATCHES "^12\\.")
  set(tested_compiler ON)
  # It warns of an overlap in "text" + std::string(...) where there is none: GCC bug 105329.
  add_compile_options(-Wno-restrict)
endif()
option(GRADSTEP_WERROR "Treat warnings as errors" ${tested_compiler})
option(GRADSTEP_DYNAMIC "Link the release against shared libraries" OFF)
option(GRADSTEP_SANITIZE "Build with the address and undefined-behaviour sanitizers" OFF)
option(GRADSTEP_FUZZ "Build the libFuzzer targets, which need Clang and GRADSTEP_SANITIZE" OFF)
option(BUILD_TESTING "Build the tests, which need doctest and Python 3" ON)

add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion
                    -Wold-style-cast -Wno-missing-field-initializers)
# The error bounds of src/number count each rounding, so a*b + c must not be fused into one.
add_compile_options(-ffp-contract=off)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^i[3-6]86$")
  add_compile_options(-msse2 -mfpmath=sse)
endif()
if(MINGW)
  # GCC does not align the stack for AVX on Windows: GCC bug 54412.
  add_compile_options(-Wa,-muse-unaligned-vector-move -Wa,-mbig-obj)
endif()
if(EMSCRIPTEN)
  # fmt 9's checks of format strings at compile time do not pass a Clang as new as this one.
  add_compile_options(-fwasm-exceptions -msimd128 -DFMT_CONSTEVAL=)
  add_link_options(-fwasm-exceptions -msimd128)
endif()
if(GRADSTEP_WERROR)
  add_compile_options(-Werror)
endif()
if(GRADSTEP_SANITIZE)
  # GCC's flow warnings misfire on instrumented code; the plain build still has them.
  add_compile_options(-O1 -g1 -fsanitize=address,undefined -fno-sanitize-recover=all
                      -fno-omit-frame-pointer -D_GLIBCXX_ASSERTIONS -Wno-error)
  add_link_options(-fsanitize=address,undefined)
endif()
if(GRADSTEP_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link)
endif()

include(GNUInstallDirs)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(Threads REQUIRED)
set(libraries mpfr gmp minizip z utf8proc)
set(headers mpfr.h gmp.h minizip/zip.h zlib.h utf8proc.h)
foreach(library header IN ZIP_LISTS libraries headers)
  find_library(${library}_path ${library} REQUIRED)
  find_library(${library}_archive lib${library}.a)
  find_path(${library}_include ${header} REQUIRED)
  list(APPEND c_libraries ${${library}_path})
  list(APPEND c_archives ${${library}_archive})
  list(APPEND c_includes ${${library}_include})
endforeach()

# Loading shared libraries would take longer than solving a small problem does, so the release is
# static where it can be. Other builds link the compiled fmt, which is quicker to compile against.
set(fmt_library fmt::fmt)
if(CMAKE_CXX_COMPILER_ID MATCHES "Clang" AND NOT EMSCRIPTEN)
  # Clang spells one of fmt's symbols differently from the GCC that built the system's library.
  set(fmt_library fmt::fmt-header-only)
endif()
if(CMAKE_BUILD_TYPE STREQUAL "Release" AND NOT GRADSTEP_SANITIZE)
  # -O2 compiles sooner than -O3. The kernels on doubles ask for -O3 themselves.
  add_compile_options(-O2)
  if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
    add_compile_options(-ffunction-sections -fdata-sections)
    add_link_options(LINKER:--gc-sections)
  endif()
  if(NOT GRADSTEP_DYNAMIC AND NOT c_archives MATCHES "NOTFOUND")
    include(CheckLinkerFlag)
    check_linker_flag(CXX -static GRADSTEP_STATIC_WORKS)
    set(link_statically ${GRADSTEP_STATIC_WORKS})
  endif()
endif()
if(link_statically)
  set(fmt_library fmt::fmt-header-only)
  set(c_libraries ${c_archives})
endif()

add_subdirectory(src)
if(BUILD_TESTING)
  enable_testing()
  add_subdirectory(tests)
endif()

set(CPACK_GENERATOR TGZ)
if(WIN32)
  set(CPACK_GENERATOR ZIP)
  set(CMAKE_INSTALL_DOCDIR .)
endif()
install(FILES LICENSE docs/licences.md DESTINATION ${CMAKE_INSTALL_DOCDIR})
set(CPACK_PACKAGE_CONTACT "The gradstep authors")
set(CPACK_PACKAGE_FILE_NAME
    gradstep-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION math)
if(NOT link_statically)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
endif()
include(CPack)
