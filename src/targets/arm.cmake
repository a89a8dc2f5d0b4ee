# Linux on 64-bit Arm, with the libraries of Debian's arm64 packages.
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(CMAKE_CXX_COMPILER aarch64-linux-gnu-g++)
# It runs the program, which writes its own man page and completions.
set(CMAKE_CROSSCOMPILING_EMULATOR qemu-aarch64)
