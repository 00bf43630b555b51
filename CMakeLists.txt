cmake_minimum_required(VERSION 3.22)
project(reconcile VERSION 0.2.0 LANGUAGES NONE)
include(cmake/SystemPackages.cmake)
enable_language(CXX)
include(cmake/Compiler.cmake)

option(RECONCILE_WERROR "Treat compiler warnings as errors" OFF)
option(RECONCILE_FUZZ "Build the libFuzzer target, with Clang" OFF)
option(RECONCILE_ACCURATE "Use oneDNN, OpenSSL and libcurl, if found, for the accurate model" ON)
option(RECONCILE_UNITY "Compile each module as one file, which is much quicker from scratch" ON)
option(RECONCILE_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
# Most of a small file's time goes on library templates that its neighbours use too.
set(CMAKE_UNITY_BUILD ${RECONCILE_UNITY})
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()

include(cmake/Dependencies.cmake)

# Contraction is off so that scores round as the reference scorer's do on every processor.
add_compile_options(-Wall -Wextra -Wshadow -Wconversion -Wno-sign-conversion -Wno-missing-field-initializers
                    -ffp-contract=off "$<$<BOOL:${RECONCILE_WERROR}>:-Werror>")

add_compile_definitions(RECONCILE_VERSION="${PROJECT_VERSION}")

include(cmake/Modules.cmake)
reconcile_module(core plain LIBRARIES nlohmann_json::nlohmann_json TBB::tbb PkgConfig::utf8proc PkgConfig::zstd)
reconcile_module(lexicon plain USES core)
reconcile_module(text plain USES lexicon)
reconcile_module(io plain USES text LIBRARIES nlohmann_json::nlohmann_json)
reconcile_module(score plain USES io syntax  LIBRARIES nlohmann_json::nlohmann_json)
reconcile_module(learn numeric USES core LIBRARIES Eigen3::Eigen nlohmann_json::nlohmann_json)
target_link_libraries(reconcile_learn PUBLIC Boost::headers)
# Eigen's solver runs once in a training, and is the slowest code here to optimise.
set_source_files_properties(src/learn/principal_components.cpp PROPERTIES COMPILE_OPTIONS -Og SKIP_PRECOMPILE_HEADERS ON)
reconcile_module(annotate numeric USES learn score)
reconcile_module(syntax plain USES lexicon)
reconcile_module(mentions plain USES syntax)
reconcile_module(resolver plain USES learn mentions score)
reconcile_module(sieve plain USES mentions)
reconcile_module(recall numeric USES resolver sieve)
reconcile_module(pairwise plain USES resolver LIBRARIES Eigen3::Eigen)
reconcile_module(ranker numeric USES pairwise sieve LIBRARIES Eigen3::Eigen)
reconcile_module(analysis glue USES mentions score LIBRARIES nlohmann_json::nlohmann_json)
reconcile_module(encoder numeric USES learn LIBRARIES nlohmann_json::nlohmann_json reconcile_encoder_libraries)
reconcile_module(accurate plain USES encoder ranker LIBRARIES nlohmann_json::nlohmann_json)
reconcile_module(pipeline glue USES accurate analysis annotate recall LIBRARIES nlohmann_json::nlohmann_json)

include(cmake/Embed.cmake)
file(GLOB resources CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} configs/*.json data/words.txt data/page.css data/page.js data/demo.conll data/sample.txt
     data/models/*.model data/models/cards.json)
embed_resources(reconcile_core ${resources})

reconcile_module(cli glue USES pipeline LIBRARIES Boost::program_options spdlog::spdlog)
add_executable(reconcile src/main.cpp)
target_link_libraries(reconcile PRIVATE reconcile_cli)

# The public interface, for the shared library and for the Python module, which links it in.
add_library(reconcile_api OBJECT src/api/api.cpp src/api/input.cpp)
target_link_libraries(reconcile_api PUBLIC reconcile_pipeline PRIVATE nlohmann_json::nlohmann_json)
compile_as(reconcile_api glue)

add_library(reconcile_library SHARED)
add_library(reconcile::reconcile ALIAS reconcile_library)
set_target_properties(reconcile_library PROPERTIES OUTPUT_NAME reconcile EXPORT_NAME reconcile
                      VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
target_include_directories(reconcile_library INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_compile_features(reconcile_library INTERFACE cxx_std_17)
target_link_libraries(reconcile_library PRIVATE reconcile_api)
# GCC exports every function that has clones, whatever its visibility.
link_option_if_known(reconcile_library LINKER:--exclude-libs,ALL)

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
