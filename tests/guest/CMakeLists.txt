# Built with the other tests, but run only by scripts/test-guests.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(guest_test ${sources} ../dashboards/history.cpp ../dashboards/viewer.cpp)
target_link_libraries(guest_test PRIVATE pmu::pmu test_support GTest::gmock_main nlohmann_json::nlohmann_json
  PkgConfig::yaml_cpp)
target_compile_definitions(guest_test PRIVATE PMU_CONSUMER="${PROJECT_BINARY_DIR}/consumer/consumer")
add_executable(nops programs/nops.cpp)
target_compile_options(nops PRIVATE -O1)
target_compile_definitions(guest_test PRIVATE PMU_NOPS="$<TARGET_FILE:nops>")
add_dependencies(guest_test pmu-exporter nops)
