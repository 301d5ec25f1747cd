file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(dashboards_test ${sources})
target_link_libraries(dashboards_test PRIVATE
  test_support GTest::gmock_main nlohmann_json::nlohmann_json PkgConfig::yaml_cpp)
add_dependencies(dashboards_test pmu-exporter)
gtest_discover_tests(dashboards_test TEST_PREFIX dashboards. DISCOVERY_MODE PRE_TEST PROPERTIES TIMEOUT 180)

# It runs none of the project's C++, so a sanitizer would add nothing.
if(NOT sanitized)
  add_test(NAME dashboards.AgreeWithTheirSource COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check-source)
  set_tests_properties(dashboards.AgreeWithTheirSource PROPERTIES TIMEOUT 300 SKIP_RETURN_CODE 77)
endif()
