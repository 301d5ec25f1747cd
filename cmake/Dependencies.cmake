find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(fmt REQUIRED)
find_package(spdlog REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(CLI11 REQUIRED)
find_package(OpenSSL 3 REQUIRED)
pkg_check_modules(libxcrypt REQUIRED IMPORTED_TARGET libxcrypt)
pkg_check_modules(ncurses REQUIRED IMPORTED_TARGET ncursesw)
pkg_check_modules(yaml_cpp REQUIRED IMPORTED_TARGET yaml-cpp)
pkg_check_modules(libbpf REQUIRED IMPORTED_TARGET libbpf>=1.0)
pkg_check_modules(isal REQUIRED IMPORTED_TARGET libisal)
pkg_check_modules(prometheus_core REQUIRED IMPORTED_TARGET prometheus-cpp-core)
pkg_check_modules(nghttp2 REQUIRED IMPORTED_TARGET libnghttp2)
pkg_check_modules(libmnl REQUIRED IMPORTED_TARGET libmnl)
pkg_check_modules(re2 REQUIRED IMPORTED_TARGET re2)
# re2.pc asks for -std=c++11, which would override ours.
set_property(TARGET PkgConfig::re2 PROPERTY INTERFACE_COMPILE_OPTIONS "")

# libpfm4 has no pkg-config file.
find_library(PFM_LIBRARY pfm REQUIRED)
find_path(PFM_INCLUDE_DIR perfmon/pfmlib.h REQUIRED)
add_library(libpfm INTERFACE)
target_include_directories(libpfm SYSTEM INTERFACE ${PFM_INCLUDE_DIR})
target_link_libraries(libpfm INTERFACE ${PFM_LIBRARY})

# protozero is headers only.
find_path(PROTOZERO_INCLUDE_DIR protozero/pbf_reader.hpp REQUIRED)
add_library(protozero INTERFACE)
target_include_directories(protozero SYSTEM INTERFACE ${PROTOZERO_INCLUDE_DIR})

include(${CMAKE_CURRENT_LIST_DIR}/Civetweb.cmake)
