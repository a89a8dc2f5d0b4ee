find_package(CLI11 REQUIRED)
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(gradstep ${sources})
set_target_properties(gradstep PROPERTIES UNITY_BUILD ON
                      RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_compile_options(gradstep PRIVATE $<$<CONFIG:Release>:-O1>)
target_compile_definitions(gradstep PRIVATE GRADSTEP_VERSION="${PROJECT_VERSION}")
target_link_libraries(gradstep PRIVATE gradstep_core CLI11::CLI11)
if(link_statically)
  target_link_options(gradstep PRIVATE -static)
endif()
# CLI11 is slow to compile, and <windows.h> defines many common words, so each is compiled apart.
set_source_files_properties(arguments.cpp windows/system.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

if(WIN32)
  enable_language(RC)
  target_sources(gradstep PRIVATE windows/system.cpp windows/gradstep.rc)
  # The limits on nesting count on a stack of 8 MB, as other systems give.
  target_link_options(gradstep PRIVATE LINKER:--stack,8388608)
  target_link_options(gradstep PRIVATE LINKER:--wrap=mbrtowc)  # See windows/system.cpp.
  install(TARGETS gradstep DESTINATION .)
  return()
endif()

target_sources(gradstep PRIVATE posix/system.cpp posix/line_editor.cpp)
target_link_libraries(gradstep PRIVATE edit)
if(link_statically)
  target_link_libraries(gradstep PRIVATE tinfo bsd md)  # What libedit uses.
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
