add_executable(engine engine.cpp)
set_target_properties(engine PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR} SUFFIX .mjs)
target_link_libraries(engine PRIVATE gradstep_api embind)
target_link_options(engine PRIVATE --no-entry -sMODULARIZE -sEXPORT_ES6 -sENVIRONMENT=worker
                    -sINCOMING_MODULE_JS_API=instantiateWasm,locateFile -sFILESYSTEM=0
                    -sDYNAMIC_EXECUTION=0 -sSTACK_SIZE=8MB -sALLOW_MEMORY_GROWTH
                    -sMAXIMUM_MEMORY=1GB)
# Binaryen 121 does all that is asked of it, though Emscripten expects a later one.
target_link_options(engine PRIVATE -Wno-version-check)

# The rest is made as small as it can be, but a long run's time is spent in these.
foreach(name number kernels engine)
  target_compile_options(gradstep_${name} PRIVATE -Os)
endforeach()
