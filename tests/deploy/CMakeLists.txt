file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(deploy_test ${sources})
target_link_libraries(deploy_test PRIVATE test_support GTest::gmock_main PkgConfig::yaml_cpp)
target_compile_definitions(deploy_test PRIVATE PMU_VERSION="${PROJECT_VERSION}")
add_dependencies(deploy_test pmu-exporter)
gtest_discover_tests(deploy_test TEST_PREFIX deploy. DISCOVERY_MODE PRE_TEST PROPERTIES TIMEOUT 600)

# These run none of the project's C++, so a sanitizer would add nothing.
if(NOT sanitized)
  foreach(part workflow script)
    add_test(NAME deploy.Release.${part} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check-release ${part})
    set_tests_properties(deploy.Release.${part} PROPERTIES TIMEOUT 600 SKIP_RETURN_CODE 77)
  endforeach()
endif()
