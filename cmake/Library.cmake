# libpmu, the public library: a shared object with its own hidden copy of the folders that it uses.
include(CMakePackageConfigHelpers)

file(GLOB library_sources CONFIGURE_DEPENDS library/*.cpp)
add_library(pmu_library OBJECT ${library_sources})
target_include_directories(pmu_library PUBLIC ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(pmu_library PUBLIC pmu_counters)
foreach(folder base document os scaling events counters library)
  set_target_properties(pmu_${folder} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  # Or else position-independent code would cost the exporter its inlining.
  target_compile_options(pmu_${folder} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fno-semantic-interposition>)
endforeach()

set(exports ${CMAKE_CURRENT_SOURCE_DIR}/library/exports.map)
add_library(pmu SHARED)
add_library(pmu::pmu ALIAS pmu)
target_link_libraries(pmu PRIVATE pmu_library)
target_include_directories(pmu INTERFACE
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_compile_features(pmu INTERFACE cxx_std_17)
target_link_options(pmu PRIVATE LINKER:--version-script=${exports} LINKER:--as-needed)
if(NOT PMU_SANITIZERS)
  target_link_options(pmu PRIVATE LINKER:--no-undefined)
endif()
# The number changes only with the inline namespace in pmu.h.
set_target_properties(pmu PROPERTIES SOVERSION 1 LINK_DEPENDS ${exports}
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

set(package_directory ${CMAKE_INSTALL_LIBDIR}/cmake/pmu)
install(TARGETS pmu EXPORT pmu LIBRARY COMPONENT library)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/pmu TYPE INCLUDE COMPONENT library)
install(EXPORT pmu NAMESPACE pmu:: FILE pmuConfig.cmake DESTINATION ${package_directory}
  COMPONENT library)
write_basic_package_version_file(pmuConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/pmuConfigVersion.cmake DESTINATION ${package_directory}
  COMPONENT library)

# Paths start from the file's own place, so that they hold under any `cmake --install --prefix`.
file(RELATIVE_PATH headers_from_pc ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(${PROJECT_SOURCE_DIR}/cmake/pmu.pc.in pmu.pc @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/pmu.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig
  COMPONENT library)
