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

# The packaged civetweb library has neither IPv6 nor unix sockets, so its source is compiled in.
set(CIVETWEB_SOURCE_DIR "" CACHE PATH "civetweb 1.15 or 1.16; empty takes the apt source package")
if(NOT CIVETWEB_SOURCE_DIR)
  set(CIVETWEB_SOURCE_DIR ${PROJECT_BINARY_DIR}/civetweb)
  if(NOT EXISTS ${CIVETWEB_SOURCE_DIR}/src/civetweb.c)
    execute_process(COMMAND ${PROJECT_SOURCE_DIR}/scripts/apt-source civetweb ${CIVETWEB_SOURCE_DIR}
                    RESULT_VARIABLE failed)
    if(failed)
      message(FATAL_ERROR "Cannot get civetweb's source package from apt. Unpack civetweb 1.15 or "
                          "1.16 and pass -DCIVETWEB_SOURCE_DIR=<its directory>.")
    endif()
  endif()
endif()
add_library(civetweb STATIC ${CIVETWEB_SOURCE_DIR}/src/civetweb.c)
target_include_directories(civetweb SYSTEM PUBLIC ${CIVETWEB_SOURCE_DIR}/include)
target_compile_definitions(civetweb PRIVATE
  USE_IPV6 USE_X_DOM_SOCKET NO_SSL NO_CGI NO_FILES NO_CACHING NDEBUG
  # Its threads wake this often, in milliseconds, to see whether they should stop.
  SOCKET_TIMEOUT_QUANTUM=1000
  # Its stop flag is a plain volatile otherwise, which is a data race.
  STOP_FLAG_NEEDS_LOCK)
set_target_properties(civetweb PROPERTIES UNITY_BUILD OFF)
target_compile_options(civetweb PRIVATE -w -fno-sanitize=undefined)
target_link_libraries(civetweb PUBLIC Threads::Threads)
