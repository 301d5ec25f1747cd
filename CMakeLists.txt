cmake_minimum_required(VERSION 3.22)
project(pmu-exporter VERSION 0.1.0 LANGUAGES C CXX)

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

include(GNUInstallDirs)
include(cmake/Targets.cmake)
include(cmake/Dependencies.cmake)

add_subdirectory(src)
if(PMU_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
