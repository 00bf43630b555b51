find_package(Catch2 REQUIRED)
message(STATUS "Using Catch2 ${Catch2_VERSION}")
find_package(Python3 REQUIRED COMPONENTS Interpreter)

file(GLOB sources CONFIGURE_DEPENDS support/*.cpp unit/*.cpp)
add_executable(unit_tests ${sources})
target_include_directories(unit_tests PRIVATE support)
target_link_libraries(unit_tests PRIVATE reconcile_cli Catch2::Catch2)
# Optimising the tests themselves takes longer than running them.
target_compile_options(unit_tests PRIVATE -O0)
target_compile_definitions(unit_tests PRIVATE CATCH_CONFIG_FAST_COMPILE CATCH_MAJOR=${Catch2_VERSION_MAJOR})
set_source_files_properties(support/main.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

# Never built from here; listed so that clang-tidy has its flags.
add_library(fuzz_entry OBJECT EXCLUDE_FROM_ALL fuzz/fuzz.cpp)
target_link_libraries(fuzz_entry PRIVATE reconcile_cli)

foreach(tool IN ITEMS encoder_probe model_probe)
  add_executable(${tool} tools/${tool}.cpp)
  target_link_libraries(${tool} PRIVATE reconcile_cli nlohmann_json::nlohmann_json)
  target_compile_options(${tool} PRIVATE -O0)
endforeach()

add_test(NAME unit COMMAND unit_tests)
add_test(NAME cli COMMAND Python3::Interpreter -B -m unittest discover -v -s ${CMAKE_CURRENT_SOURCE_DIR}/cli)
set_tests_properties(cli PROPERTIES ENVIRONMENT
  "RECONCILE=$<TARGET_FILE:reconcile>;RECONCILE_BUILD_TYPE=${CMAKE_BUILD_TYPE}")
