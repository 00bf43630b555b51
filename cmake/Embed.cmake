# Builds files into a library, for resources.h. The assembler's .incbin takes megabytes in no time, where an array
# literal takes the compiler minutes.
function(embed_resources target)
  set(code "#include \"reconcile/core/resources.h\"\n")
  set(section .rodata)
  if(APPLE)
    set(section __TEXT,__const)
  endif()
  set(rows "")
  set(paths "")
  foreach(name IN LISTS ARGN)
    set(path "${PROJECT_SOURCE_DIR}/${name}")
    string(MAKE_C_IDENTIFIER "reconcile_${name}" symbol)
    # The hash makes the source change with the file, which a compiler cache cannot otherwise see.
    file(MD5 "${path}" hash)
    file(SIZE "${path}" size)
    string(APPEND code "asm(R\"(.pushsection ${section}\n/* ${hash} */\n.balign 64\n${symbol}: .incbin \"${path}\"\n"
           ".popsection)\");\n"
           "extern __attribute__((visibility(\"hidden\"))) const char ${symbol}[] asm(\"${symbol}\");\n")
    string(APPEND rows "{\"${name}\", {${symbol}, ${size}}},\n")
    list(APPEND paths "${path}")
  endforeach()
  string(APPEND code "std::span<const reconcile::Resource> reconcile::resources() {\n"
         "static const Resource table[] = {\n${rows}};\nreturn table;\n}\n")
  set(source "${PROJECT_BINARY_DIR}/embedded.cpp")
  file(CONFIGURE OUTPUT "${source}" CONTENT "${code}" @ONLY)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${paths})
  target_sources(${target} PRIVATE "${source}")
  set_source_files_properties("${source}" PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON SKIP_PRECOMPILE_HEADERS ON)
endfunction()
