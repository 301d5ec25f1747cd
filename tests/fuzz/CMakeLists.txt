add_library(fuzz_targets STATIC
  event_targets.cpp host_targets.cpp settings_targets.cpp transfer_targets.cpp fuzzer.cpp)
target_link_libraries(fuzz_targets PUBLIC
  pmu_expression pmu_session pmu_report pmu_client pmu_server pmu_activity pmu_series test_support)

add_executable(fuzz_test seeds_test.cpp)
target_link_libraries(fuzz_test PRIVATE fuzz_targets GTest::gmock_main)
gtest_discover_tests(fuzz_test TEST_PREFIX fuzz. DISCOVERY_MODE PRE_TEST PROPERTIES TIMEOUT 180)

if(PMU_SANITIZERS MATCHES fuzzer)
  add_executable(pmu-fuzz $<TARGET_OBJECTS:fuzz_targets>)
  target_link_libraries(pmu-fuzz PRIVATE fuzz_targets -fsanitize=fuzzer)
  set_target_properties(pmu-fuzz PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
endif()
