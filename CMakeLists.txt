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

# GCC otherwise collects its own garbage several times a module. This costs 200 MB a job, and changes no output.
if(RECONCILE_UNITY AND CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  add_compile_options(--param=ggc-min-heapsize=600000)
endif()

add_compile_definitions(RECONCILE_VERSION="${PROJECT_VERSION}")

include(cmake/Modules.cmake)
reconcile_module(core plain LIBRARIES TBB::tbb PkgConfig::utf8proc PkgConfig::zstd)
reconcile_module(lexicon plain USES core)
reconcile_module(learn numeric USES core LIBRARIES Eigen3::Eigen)
reconcile_module(text plain USES core lexicon learn)
reconcile_module(markup glue USES core text LIBRARIES reconcile_libmd4c reconcile_libgumbo)
reconcile_module(syntax plain USES core lexicon)
reconcile_module(rewrite glue USES core lexicon text markup syntax)
reconcile_module(io glue USES core lexicon text markup rewrite LIBRARIES ZLIB::ZLIB reconcile_libcsv)
reconcile_module(metrics plain USES core)
reconcile_module(evaluation glue USES core syntax io metrics)
reconcile_module(annotate numeric USES core lexicon text metrics learn)
reconcile_module(mentions plain USES core lexicon syntax)
reconcile_module(rules plain USES core mentions)
reconcile_module(resolver plain USES core io metrics learn mentions)
reconcile_module(sieve plain USES core mentions resolver)
reconcile_module(recall numeric USES core metrics learn mentions resolver sieve)
reconcile_module(pairwise plain USES core io metrics learn mentions rules resolver LIBRARIES Eigen3::Eigen)
reconcile_module(speakers plain USES core learn mentions)
reconcile_module(ranker numeric USES core syntax metrics learn mentions rules resolver sieve speakers)
reconcile_module(analysis glue USES core lexicon io metrics evaluation mentions)
reconcile_module(encoder numeric USES core learn LIBRARIES reconcile_encoder_libraries)
reconcile_module(accurate plain USES core learn mentions resolver ranker encoder)
reconcile_module(models glue USES core lexicon text syntax io learn annotate mentions resolver sieve recall pairwise speakers ranker accurate)
reconcile_module(batches glue USES core io mentions speakers models)
reconcile_module(training glue USES core syntax io metrics learn annotate resolver speakers ranker accurate models)
reconcile_module(cli glue USES core io metrics evaluation analysis pairwise accurate models batches training LIBRARIES Boost::program_options spdlog::spdlog)
reconcile_module(api glue USES core markup io metrics models)

target_link_libraries(reconcile_learn PUBLIC Boost::headers)
# Eigen's solver runs once in a training, and is the slowest code here to optimise.
set_source_files_properties(src/learn/principal_components.cpp PROPERTIES COMPILE_OPTIONS -Og SKIP_PRECOMPILE_HEADERS ON)

include(cmake/Embed.cmake)
file(GLOB resources CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} configs/*.json data/words.txt data/page.css data/page.js data/demo.conll data/sample.txt
     data/titles.txt data/assets/* data/models/*.model data/models/cards.json)
embed_resources(reconcile_core ${resources})

add_executable(reconcile src/main.cpp)
target_link_libraries(reconcile PRIVATE reconcile_cli)

# The public interface. The Python module links it in too.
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
  target_link_libraries(fuzz PRIVATE reconcile_cli -fsanitize=fuzzer)
endif()

if(RECONCILE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
