# The files of problems/ become string literals, for `gradstep new`.
file(GLOB built_in_files CONFIGURE_DEPENDS
     ${PROJECT_SOURCE_DIR}/problems/*.json ${PROJECT_SOURCE_DIR}/problems/*.csv)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${built_in_files})
foreach(file IN LISTS built_in_files)
  cmake_path(GET file FILENAME name)
  file(READ ${file} text)
  string(APPEND built_in_rows "{\"${name}\", R\"file(${text})file\"},\n")
endforeach()
configure_file(built_in_files.cpp.in built_in_files.cpp @ONLY)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(gradstep ${sources} ${CMAKE_CURRENT_BINARY_DIR}/built_in_files.cpp)
set_target_properties(gradstep PROPERTIES UNITY_BUILD ON
                      RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_compile_definitions(gradstep PRIVATE GRADSTEP_VERSION="${PROJECT_VERSION}")
target_link_libraries(gradstep PRIVATE gradstep_core CLI11::CLI11)
if(link_statically)
  target_link_options(gradstep PRIVATE -static)
  if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_SYSTEM_NAME STREQUAL "Linux")
    # A static program registers its unwind tables, and sorts them at its first exception, which
    # takes milliseconds. Left without these two weak functions, it uses the linker's sorted index.
    target_link_options(gradstep PRIVATE
      LINKER:--eh-frame-hdr,--wrap=__register_frame_info,--wrap=__deregister_frame_info)
  endif()
  # The release is stripped into a new file. That writes it in large pieces, which Linux then maps
  # with cheaper page faults. To profile, configure with -DCMAKE_STRIP= or as RelWithDebInfo.
  if(CMAKE_STRIP)
    add_custom_command(TARGET gradstep POST_BUILD VERBATIM
                       COMMAND ${CMAKE_STRIP} -o stripped $<TARGET_FILE:gradstep>
                       COMMAND ${CMAKE_COMMAND} -E rename stripped $<TARGET_FILE:gradstep>)
  endif()
endif()
install(TARGETS gradstep)

# The binary writes its own man page and completions, so they cannot drift from its options.
function(install_printed file destination)
  add_custom_command(OUTPUT ${file} COMMAND gradstep ${ARGN} -o ${file} DEPENDS gradstep VERBATIM)
  target_sources(manual PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${file})
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/${file} DESTINATION ${destination})
endfunction()

if(NOT CMAKE_CROSSCOMPILING OR CMAKE_CROSSCOMPILING_EMULATOR)
  add_custom_target(manual ALL)
  install_printed(gradstep.1 ${CMAKE_INSTALL_MANDIR}/man1 manual)
  install_printed(gradstep.bash ${CMAKE_INSTALL_DATADIR}/bash-completion/completions completions bash)
  install_printed(_gradstep ${CMAKE_INSTALL_DATADIR}/zsh/site-functions completions zsh)
  # Under /usr, Debian's zsh looks here instead.
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/_gradstep
          DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/vendor-completions)
  install_printed(gradstep.fish ${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d completions fish)
endif()
