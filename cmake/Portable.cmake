# The toolchain file of scripts/build-portable. CC names the compiler, and PORTABLE_ROOT a root with
# glibc 2.28 and static libraries.
set(CMAKE_SYSTEM_NAME Linux)
get_filename_component(compiler $ENV{CC} NAME)
string(REGEX MATCH "^[^-]+" CMAKE_SYSTEM_PROCESSOR ${compiler})
set(CMAKE_SYSROOT $ENV{PORTABLE_ROOT})
set(CMAKE_SKIP_RPATH ON)

set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
foreach(kind LIBRARY INCLUDE PACKAGE)
  set(CMAKE_FIND_ROOT_PATH_MODE_${kind} ONLY)
endforeach()
set(ENV{PKG_CONFIG_SYSROOT_DIR} ${CMAKE_SYSROOT})
set(ENV{PKG_CONFIG_LIBDIR} ${CMAKE_SYSROOT}/usr/lib/pkgconfig:${CMAKE_SYSROOT}/usr/share/pkgconfig)
