# A target that differs from the usual one in all the ways that WebAssembly and Windows do: `long`
# and `size_t` have 32 bits, there is no 128-bit integer, and the standard library is libc++.
# Clang 16 is the first whose libc++ has all that we use.
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR i686)
set(CMAKE_LIBRARY_ARCHITECTURE i386-linux-gnu)
set(CMAKE_CXX_COMPILER clang++-16)
set(CMAKE_CXX_FLAGS_INIT "-m32 -stdlib=libc++ -Wshorten-64-to-32")
