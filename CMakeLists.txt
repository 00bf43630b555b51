cmake_minimum_required(VERSION 3.22)
project(reconcile VERSION 0.1.0 LANGUAGES NONE)
include(cmake/SystemPackages.cmake)
enable_language(CXX)

option(RECONCILE_WERROR "Treat compiler warnings as errors" OFF)
option(RECONCILE_FUZZ "Build the libFuzzer target, with Clang" OFF)
option(RECONCILE_ACCURATE "Use oneDNN, OpenSSL and libcurl, if found, for the accurate model" ON)
option(RECONCILE_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()

find_program(CCACHE ccache)
if(CCACHE)
  # Relative paths let the builds of the packages share their objects.
  set(CMAKE_CXX_COMPILER_LAUNCHER ${CMAKE_COMMAND} -E env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR} ${CCACHE})
endif()

include(cmake/Dependencies.cmake)

# Contraction is off so that scores round as the reference scorer's do on every processor.
add_compile_options(-Wall -Wextra -Wshadow -Wconversion -Wno-sign-conversion -Wno-missing-field-initializers
                    -ffp-contract=off "$<$<BOOL:${RECONCILE_WERROR}>:-Werror>")

# One library a folder of src/. A module may use only those that it names.
function(reconcile_module name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "USES;LIBRARIES")
  file(GLOB sources CONFIGURE_DEPENDS src/${name}/*.cpp)
  add_library(reconcile_${name} STATIC ${sources})
  list(TRANSFORM arg_USES PREPEND reconcile_)
  target_include_directories(reconcile_${name} PUBLIC include)
  target_link_libraries(reconcile_${name} PUBLIC fmt::fmt ${arg_USES} PRIVATE ${arg_LIBRARIES})
endfunction()

reconcile_module(core LIBRARIES nlohmann_json::nlohmann_json TBB::tbb PkgConfig::utf8proc PkgConfig::zstd)
reconcile_module(lexicon USES core)
reconcile_module(text USES lexicon)
reconcile_module(io USES text LIBRARIES nlohmann_json::nlohmann_json)
reconcile_module(score USES io LIBRARIES nlohmann_json::nlohmann_json)
reconcile_module(learn USES core LIBRARIES Eigen3::Eigen nlohmann_json::nlohmann_json)
target_link_libraries(reconcile_learn PUBLIC Boost::headers)
reconcile_module(annotate USES learn score)
reconcile_module(syntax USES lexicon)
reconcile_module(mentions USES syntax)
reconcile_module(resolver USES learn mentions score)
reconcile_module(sieve USES mentions)
reconcile_module(recall USES resolver sieve)
reconcile_module(pairwise USES resolver LIBRARIES Eigen3::Eigen)
reconcile_module(ranker USES pairwise sieve LIBRARIES Eigen3::Eigen)
reconcile_module(analysis USES mentions score LIBRARIES nlohmann_json::nlohmann_json)
reconcile_module(encoder USES learn LIBRARIES nlohmann_json::nlohmann_json reconcile_encoder_libraries)
reconcile_module(accurate USES encoder ranker LIBRARIES nlohmann_json::nlohmann_json)
reconcile_module(pipeline USES accurate analysis annotate recall LIBRARIES nlohmann_json::nlohmann_json)

# The networks' loops vectorise only if sums may be reordered.
foreach(module IN ITEMS learn annotate ranker recall encoder)
  target_compile_options(reconcile_${module} PRIVATE $<$<CONFIG:Release>:-O3> -ffp-contract=fast -fno-math-errno
                         -fassociative-math -fno-signed-zeros -fno-trapping-math)
endforeach()

include(cmake/Embed.cmake)
file(GLOB resources CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} configs/*.json data/words.txt data/page.css data/page.js data/demo.conll data/sample.txt
     data/models/*.model data/models/cards.json)
embed_resources(reconcile_core ${resources})

file(GLOB cli_sources CONFIGURE_DEPENDS src/cli/*.cpp)
add_executable(reconcile ${cli_sources})
target_compile_definitions(reconcile PRIVATE RECONCILE_VERSION="${PROJECT_VERSION}")
target_link_libraries(reconcile PRIVATE reconcile_pipeline Boost::program_options spdlog::spdlog)

# The public interface, for the shared library and for the Python module, which links it in.
add_library(reconcile_api OBJECT src/api/api.cpp src/api/input.cpp)
target_compile_definitions(reconcile_api PRIVATE RECONCILE_VERSION="${PROJECT_VERSION}")
target_link_libraries(reconcile_api PUBLIC reconcile_pipeline PRIVATE nlohmann_json::nlohmann_json)

add_library(reconcile_library SHARED)
add_library(reconcile::reconcile ALIAS reconcile_library)
set_target_properties(reconcile_library PROPERTIES OUTPUT_NAME reconcile EXPORT_NAME reconcile
                      VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
target_include_directories(reconcile_library INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_compile_features(reconcile_library INTERFACE cxx_std_17)
target_link_libraries(reconcile_library PRIVATE reconcile_api)
# GCC exports every function that has clones, whatever its visibility.
target_link_options(reconcile_library PRIVATE LINKER:--exclude-libs,ALL)

if(SKBUILD)
  include(cmake/Python.cmake)
elseif(PROJECT_IS_TOP_LEVEL)
  include(cmake/Install.cmake)
endif()

if(RECONCILE_FUZZ)
  add_executable(fuzz tests/fuzz/fuzz.cpp)
  target_link_libraries(fuzz PRIVATE reconcile_pipeline -fsanitize=fuzzer)
endif()

if(RECONCILE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
