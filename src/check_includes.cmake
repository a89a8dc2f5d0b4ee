# Fails if a file under `folder` includes a header from a folder that `allowed` (a|b|c) lacks.
file(GLOB_RECURSE files ${folder}/*.cpp ${folder}/*.hpp)
foreach(file IN LISTS files)
  file(STRINGS ${file} includes REGEX "^#include \"")
  list(FILTER includes EXCLUDE REGEX "\"(${allowed})/")
  if(includes)
    message(SEND_ERROR "${file}: ${includes}\nsrc/CMakeLists.txt lets it use only ${allowed}")
  endif()
endforeach()
