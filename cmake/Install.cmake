include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

# The manual page and the completions come from the program's own table of flags.
set(generated ${PROJECT_BINARY_DIR}/generated)
add_custom_command(
  OUTPUT ${generated}/reconcile.1 ${generated}/reconcile ${generated}/_reconcile
  COMMAND ${CMAKE_COMMAND} -E make_directory ${generated}
  COMMAND reconcile manual man -o ${generated}/reconcile.1
  COMMAND reconcile manual bash -o ${generated}/reconcile
  COMMAND reconcile manual zsh -o ${generated}/_reconcile
  DEPENDS reconcile)
add_custom_target(reconcile_manual ALL DEPENDS ${generated}/reconcile.1)

set(data ${CMAKE_INSTALL_DATADIR})
set(package ${CMAKE_INSTALL_LIBDIR}/cmake/reconcile)
install(TARGETS reconcile)
install(TARGETS reconcile_library EXPORT reconcile INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(EXPORT reconcile NAMESPACE reconcile:: FILE reconcileConfig.cmake DESTINATION ${package})
write_basic_package_version_file(reconcileConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/reconcileConfigVersion.cmake DESTINATION ${package})
install(FILES include/reconcile/reconcile.h DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/reconcile)
install(DIRECTORY configs DESTINATION ${data}/reconcile)
install(DIRECTORY docs TYPE DOC)
install(FILES README.md LICENSE TYPE DOC)
install(FILES data/NOTICE.md DESTINATION ${CMAKE_INSTALL_DOCDIR}/data)
install(FILES ${generated}/reconcile.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${generated}/reconcile DESTINATION ${data}/bash-completion/completions)
install(FILES ${generated}/_reconcile DESTINATION ${data}/zsh/vendor-completions)

# The archive also carries the libraries that a .deb would depend on. The old kind of run path is inherited, so that
# they find one another.
set(bundled ${CMAKE_INSTALL_LIBDIR}/reconcile)
set(origin "$<IF:$<PLATFORM_ID:Darwin>,@loader_path,$ORIGIN>")
set_target_properties(reconcile PROPERTIES INSTALL_RPATH "${origin}/../${bundled}")
set_target_properties(reconcile_library PROPERTIES INSTALL_RPATH "${origin}/reconcile")
foreach(target IN ITEMS reconcile reconcile_library)
  link_option_if_known(${target} LINKER:--disable-new-dtags)
endforeach()
install(
  CODE "file(GET_RUNTIME_DEPENDENCIES EXECUTABLES $<TARGET_FILE:reconcile> RESOLVED_DEPENDENCIES_VAR libraries
             PRE_EXCLUDE_REGEXES ^ld- ^libc[.] ^libm[.] ^libresolv[.] ^libstdc ^libgcc_s)
        file(INSTALL \${libraries} DESTINATION \${CMAKE_INSTALL_PREFIX}/${bundled} FOLLOW_SYMLINK_CHAIN)"
  COMPONENT bundled
  EXCLUDE_FROM_ALL)

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_CONTACT "The reconcile developers")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "finds which phrases in an English text refer to the same thing")
set(CPACK_PACKAGE_DESCRIPTION "A coreference resolver and scorer for the CPU, with its models built in.")
string(TOLOWER ${CMAKE_SYSTEM_NAME} system)
set(CPACK_PACKAGE_FILE_NAME reconcile-${PROJECT_VERSION}-${system}-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_PROJECT_CONFIG_FILE ${PROJECT_SOURCE_DIR}/cmake/PackageKinds.cmake)
include(CPack)
