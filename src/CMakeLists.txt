# Each folder is a library. It may include only its own headers and those of the folders it uses.

add_library(gradstep_core INTERFACE)
# A target apart, since libraries with a custom command would be compiled one after another.
add_custom_target(allowed_includes)
add_dependencies(gradstep_core allowed_includes)

# add_folder(NAME [USED_FOLDER...]). What a used folder uses is allowed too.
function(add_folder name)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS ${name}/*.cpp ${name}/*.hpp)
  list(FILTER files EXCLUDE REGEX "/vector/kernels.cpp$")
  set(target gradstep_${name})
  add_library(${target} STATIC ${files})
  target_include_directories(${target} PUBLIC .)
  target_include_directories(${target} SYSTEM PUBLIC ${c_includes})
  target_link_libraries(${target} PUBLIC ${fmt_library} nlohmann_json::nlohmann_json
                        ${c_libraries} Threads::Threads)
  target_link_libraries(gradstep_core INTERFACE ${target})

  set(allowed ${name})
  foreach(used IN LISTS ARGN)
    target_link_libraries(${target} PUBLIC gradstep_${used})
    get_property(inherited TARGET gradstep_${used} PROPERTY allowed_folders)
    list(APPEND allowed ${inherited})
  endforeach()
  list(REMOVE_DUPLICATES allowed)
  set_target_properties(${target} PROPERTIES allowed_folders "${allowed}" UNITY_BUILD ON)
  list(JOIN allowed "|" pattern)
  add_custom_command(
    OUTPUT ${name}.checked DEPENDS ${files} VERBATIM COMMENT "Checking the includes of ${name}"
    COMMAND ${CMAKE_COMMAND} -Dfolder=${CMAKE_CURRENT_SOURCE_DIR}/${name} -Dallowed=${pattern}
            -P ${CMAKE_CURRENT_SOURCE_DIR}/check_includes.cmake
    COMMAND ${CMAKE_COMMAND} -E touch ${name}.checked)
  target_sources(allowed_includes PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${name}.checked)
endfunction()

add_folder(base)
add_folder(number base)
add_folder(kernels number)
add_folder(formula base)
add_folder(catalog formula number)
add_folder(algebra catalog)
add_folder(problem algebra)
add_folder(plan problem)
add_folder(engine plan kernels)
add_folder(document formula)
add_folder(solution document plan)
add_folder(explain solution engine algebra)
add_folder(unknowns plan document algebra kernels)
add_folder(question explain unknowns)
add_folder(figures question)
add_folder(letters figures algebra)
add_folder(solve letters figures)
add_folder(check solve)
add_folder(tutor check)
add_folder(generate check)
add_folder(marking generate)
add_folder(render document)
add_folder(export render marking)
add_folder(api export tutor)
include(kernels/vector/kernels.cmake)

# Unoptimised arithmetic would make the tests of a debug build slow.
foreach(name number kernels engine)
  target_compile_options(gradstep_${name} PRIVATE $<$<NOT:$<CONFIG:Release>>:-O1>)
endforeach()

# Little of a run's time is spent in these, and they compile a quarter sooner so.
foreach(name catalog algebra question unknowns letters tutor generate marking api)
  target_compile_options(gradstep_${name} PRIVATE $<$<CONFIG:Release>:-O1>)
endforeach()

# The files of problems/ become string literals, for `gradstep new`.
file(GLOB built_in_files CONFIGURE_DEPENDS
     ${PROJECT_SOURCE_DIR}/problems/*.json ${PROJECT_SOURCE_DIR}/problems/*.csv
     ${PROJECT_SOURCE_DIR}/problems/exam/exam.json)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${built_in_files})
foreach(file IN LISTS built_in_files)
  cmake_path(GET file FILENAME name)
  file(READ ${file} text)
  string(APPEND built_in_rows "{\"${name}\", R\"file(${text})file\"},\n")
endforeach()
configure_file(api/built_in_files.cpp.in built_in_files.cpp @ONLY)
target_sources(gradstep_api PRIVATE built_in_files.cpp)

if(EMSCRIPTEN)
  add_subdirectory(web)
else()
  add_subdirectory(cli)
endif()
