set(oldest_GNU 11)
set(oldest_Clang 14)
set(oldest_AppleClang 15)
if(CMAKE_CXX_COMPILER_VERSION VERSION_LESS "${oldest_${CMAKE_CXX_COMPILER_ID}}")
  message(FATAL_ERROR "${CMAKE_CXX_COMPILER} is version ${CMAKE_CXX_COMPILER_VERSION}, which is too old. reconcile needs "
                      "GCC ${oldest_GNU}, Clang ${oldest_Clang} or Xcode ${oldest_AppleClang}. Install a newer compiler, "
                      "delete the build folder, and name the compiler, as in\n  CXX=g++-12 scripts/build\n")
endif()

include(CheckLinkerFlag)
# For options that only some linkers have.
function(link_option_if_known target option)
  string(MAKE_C_IDENTIFIER "knows_${option}" known)
  check_linker_flag(CXX ${option} ${known})
  if(${known})
    target_link_options(${target} PRIVATE ${option})
  endif()
endfunction()
