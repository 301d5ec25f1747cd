# Built with the other tests, but run only by scripts/test-guests.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(guest_test ${sources})
target_link_libraries(guest_test PRIVATE test_support GTest::gmock_main)
add_dependencies(guest_test pmu-exporter)
