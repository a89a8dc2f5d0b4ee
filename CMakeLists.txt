cmake_minimum_required(VERSION 3.20)
project(gradstep VERSION 0.1.0 LANGUAGES CXX
        DESCRIPTION "Solves gradient-descent and neural-network problems step by step")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()

add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion
                    -Wold-style-cast -Wno-missing-field-initializers -Werror)

find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(Threads REQUIRED)
foreach(library mpfi mpfr gmp)
  find_library(${library}_path ${library} REQUIRED)
  list(APPEND number_libraries ${${library}_path})
endforeach()

file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS src/*.cpp)
list(FILTER core_sources EXCLUDE REGEX "src/cli/|src/number/vector/")
add_library(gradstep_core STATIC ${core_sources})
target_include_directories(gradstep_core PUBLIC src)
target_link_libraries(gradstep_core PUBLIC fmt::fmt nlohmann_json::nlohmann_json
                      ${number_libraries} Threads::Threads)
include(src/number/vector/kernels.cmake OPTIONAL)

include(CTest)
if(BUILD_TESTING)
  add_subdirectory(tests)
endif()
