# The kernels on doubles are compiled once for each instruction set; one is chosen at run time.
# They are optimised in every build type: their small functions have to be inlined, or the linker
# could hand one set's copy to another.
function(add_instruction_set name)
  add_library(kernels_${name} OBJECT ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/kernels.cpp)
  target_include_directories(kernels_${name} PRIVATE ${PROJECT_SOURCE_DIR}/src)
  target_compile_definitions(kernels_${name} PRIVATE INSTRUCTION_SET=${name})
  target_compile_options(kernels_${name} PRIVATE -O3 -ffp-contract=fast -fno-math-errno
                         -fno-tree-vectorize ${ARGN})
  target_sources(gradstep_kernels PRIVATE $<TARGET_OBJECTS:kernels_${name}>)
endfunction()

add_instruction_set(baseline)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64|amd64)$")
  add_instruction_set(avx2 -mavx2 -mfma)
  add_instruction_set(avx512 -mavx2 -mfma -mavx512f -mavx512dq -mavx512vl)
endif()
