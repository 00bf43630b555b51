# The networks' loops vectorise only if sums may be reordered.
set(numeric_options $<$<CONFIG:Release>:-O3> -ffp-contract=fast -fno-math-errno -fassociative-math -fno-signed-zeros
                    -fno-trapping-math)
# Code that only reads, writes or sets other code going is not worth the optimiser's time.
set(glue_options $<$<CONFIG:Release>:-O1>)

# The libraries' headers are parsed once for each way of treating floats, since GCC cannot share them between the two.
# From GCC 13 it cannot share them between -O1 and -O2 either.
set(header_kinds plain numeric)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 13)
  list(APPEND header_kinds glue)
endif()
if(RECONCILE_UNITY)
  file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/empty.cpp CONTENT "")
  foreach(kind IN LISTS header_kinds)
    add_library(reconcile_${kind}_headers OBJECT ${PROJECT_BINARY_DIR}/empty.cpp)
    target_link_libraries(reconcile_${kind}_headers PRIVATE fmt::fmt nlohmann_json::nlohmann_json)
    target_compile_options(reconcile_${kind}_headers PRIVATE ${${kind}_options})
    target_precompile_headers(reconcile_${kind}_headers PRIVATE <algorithm> <cmath> <deque> <filesystem> <functional> <map>
                              <memory> <mutex> <numeric> <optional> <set> <span> <unordered_map> <unordered_set> <fmt/format.h>)
    if(NOT kind STREQUAL numeric)
      target_precompile_headers(reconcile_${kind}_headers PRIVATE <nlohmann/json.hpp>)
    endif()
  endforeach()
endif()

# KIND is plain, numeric or glue.
function(compile_as target kind)
  target_compile_options(${target} PRIVATE ${${kind}_options})
  if(RECONCILE_UNITY)
    if(NOT TARGET reconcile_${kind}_headers)
      set(kind plain)
    endif()
    target_precompile_headers(${target} REUSE_FROM reconcile_${kind}_headers)
  endif()
endfunction()

# One library a folder of src/. A module may use only those that it names, which `scripts/check modules` enforces.
function(reconcile_module name kind)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "" "USES;LIBRARIES")
  file(GLOB sources CONFIGURE_DEPENDS src/${name}/*.cpp)
  # A shared library would take nothing from an archive of its own interface.
  set(type STATIC)
  if(name STREQUAL api)
    set(type OBJECT)
  endif()
  add_library(reconcile_${name} ${type} ${sources})
  list(TRANSFORM arg_USES PREPEND reconcile_)
  target_include_directories(reconcile_${name} PUBLIC include)
  target_link_libraries(reconcile_${name} PUBLIC fmt::fmt ${arg_USES} PRIVATE nlohmann_json::nlohmann_json ${arg_LIBRARIES})
  compile_as(reconcile_${name} ${kind})
endfunction()
