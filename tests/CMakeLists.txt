find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
include(GoogleTest)
string(COMPARE NOTEQUAL "${PMU_SANITIZERS}" "" sanitized)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
add_library(test_support STATIC ${support_sources})
target_include_directories(test_support PUBLIC .)
target_link_libraries(test_support PUBLIC pmu_os GTest::gmock)
target_link_libraries(test_support PRIVATE nlohmann_json::nlohmann_json)
target_compile_definitions(test_support PUBLIC
  PMU_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
  PMU_EXPORTER="$<TARGET_FILE:pmu-exporter>"
  PMU_SANITIZED=$<BOOL:${sanitized}>)
# Tests gain nothing from the optimiser, and compile three times as fast without it.
target_compile_options(test_support PUBLIC -O0)

# One program for each folder, linked only with that folder's library, unless the folder says otherwise.
file(GLOB_RECURSE folders CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *_test.cpp)
list(TRANSFORM folders REPLACE "/[^/]*$" "")
list(REMOVE_DUPLICATES folders)
foreach(folder ${folders})
  if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/${folder}/CMakeLists.txt)
    add_subdirectory(${folder})
    continue()
  endif()
  get_filename_component(name ${folder} NAME)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  add_executable(${name}_test ${sources})
  target_link_libraries(${name}_test PRIVATE
    $<TARGET_NAME_IF_EXISTS:pmu_${name}> test_support GTest::gmock_main rapidcheck
    nlohmann_json::nlohmann_json)
  gtest_discover_tests(${name}_test TEST_PREFIX ${name}. NO_PRETTY_VALUES DISCOVERY_MODE PRE_TEST
    PROPERTIES TIMEOUT 180 ENVIRONMENT "RC_PARAMS=seed=1 max_success=300")
endforeach()

target_link_libraries(client_test PRIVATE pmu_server)
target_link_libraries(runtimes_test PRIVATE pmu_server)
target_link_libraries(server_test PRIVATE pmu_client)
add_dependencies(system_test pmu-exporter)
add_dependencies(routes_test pmu-exporter)
add_dependencies(cli_test pmu-exporter)
add_dependencies(stat_test pmu-exporter)
