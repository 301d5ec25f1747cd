file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(library_test ${sources})
target_link_libraries(library_test PRIVATE pmu_library test_support GTest::gmock_main)
# For the tests that install this build's library and compile a program against it.
target_compile_definitions(library_test PRIVATE
  PMU_BUILD_DIR="${PROJECT_BINARY_DIR}"
  PMU_CMAKE="${CMAKE_COMMAND}"
  PMU_COMPILER="${CMAKE_CXX_COMPILER}"
  PMU_LIBDIR="${CMAKE_INSTALL_LIBDIR}"
  PMU_SANITIZERS="${PMU_SANITIZERS}")
add_dependencies(library_test pmu)
gtest_discover_tests(library_test TEST_PREFIX library. DISCOVERY_MODE PRE_TEST PROPERTIES TIMEOUT 180)
