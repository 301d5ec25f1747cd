cmake_minimum_required(VERSION 3.22)
project(pmu-exporter VERSION 0.1.0 LANGUAGES C CXX ASM)

option(PMU_BUILD_TESTS "Build the tests" OFF)
option(PMU_WERROR "Treat warnings as errors" OFF)
set(PMU_SANITIZERS "" CACHE STRING "Value of -fsanitize, such as address,undefined")

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# Library headers take most of the compiler's time, so each folder is compiled as one file.
option(CMAKE_UNITY_BUILD "Compile each folder as one file" ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)

include(GNUInstallDirs)
include(cmake/Targets.cmake)
include(cmake/Dependencies.cmake)

add_subdirectory(src)
include(cmake/Packaging.cmake)
if(PMU_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(bench)
endif()
