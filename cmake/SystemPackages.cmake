function(stop_for_packages missing)
  file(STRINGS ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/build-packages.txt packages)
  list(JOIN packages " " packages)
  list(JOIN missing ", " missing)
  # A line that starts with a space is not wrapped, so it can be copied.
  message(FATAL_ERROR "reconcile cannot be built without: ${missing}. On Debian or Ubuntu, run\n"
                      "  sudo apt-get install ${packages}\n")
endfunction()

include(CheckLanguage)
check_language(CXX)
if(NOT CMAKE_CXX_COMPILER)
  stop_for_packages("a C++ compiler")
endif()
