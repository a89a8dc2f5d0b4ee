find_package(doctest REQUIRED)
# The tests' own code takes longer to optimise than to run.
add_compile_options($<$<CONFIG:Release>:-O0>)
add_library(test_main OBJECT support/main.cpp)
target_link_libraries(test_main PUBLIC doctest::doctest)

# One test program for each folder of src that has a folder of the same name here.
get_property(folders TARGET gradstep_core PROPERTY INTERFACE_LINK_LIBRARIES)
list(TRANSFORM folders REPLACE "^gradstep_" "")
foreach(folder IN LISTS folders)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  if(sources)
    add_executable(${folder}_tests ${sources})
    set_target_properties(${folder}_tests PROPERTIES UNITY_BUILD ON)
    target_include_directories(${folder}_tests PRIVATE .)
    target_link_libraries(${folder}_tests PRIVATE gradstep_core test_main)
    add_test(NAME ${folder} COMMAND ${folder}_tests)
  endif()
endforeach()

# MPFI is the oracle for our intervals.
find_library(mpfi_path mpfi REQUIRED)
target_link_libraries(number_tests PRIVATE ${mpfi_path} ${c_libraries})

add_subdirectory(fuzz)

# Each *_test.py drives the real binary, whose path is its argument.
find_package(Python3 REQUIRED COMPONENTS Interpreter)
file(GLOB scripts CONFIGURE_DEPENDS cli/*_test.py)
foreach(script IN LISTS scripts)
  cmake_path(GET script STEM name)
  add_test(NAME cli_${name} COMMAND Python3::Interpreter -B ${script} $<TARGET_FILE:gradstep>)
  if(GRADSTEP_SANITIZE)
    set_tests_properties(cli_${name} PROPERTIES ENVIRONMENT GRADSTEP_SANITIZED=1)
  endif()
endforeach()

# These need PyTorch, TeX or Chromium, so they run only under `ctest -C heavy`.
file(GLOB scripts CONFIGURE_DEPENDS heavy/*_test.py)
foreach(script IN LISTS scripts)
  cmake_path(GET script STEM name)
  add_test(NAME heavy_${name} CONFIGURATIONS heavy
           COMMAND sh -c [[exec "${GRADSTEP_TORCH_PYTHON:-python3}" -B "$@"]] sh ${script}
                   $<TARGET_FILE:gradstep>)
  set_tests_properties(heavy_${name} PROPERTIES LABELS heavy)
endforeach()
