# CPack reads this once for each kind of package, which takes these install components.
set(components_DEB Unspecified settings)
set(components_RPM Unspecified settings)
set(components_TGZ Unspecified)

if(DEFINED components_${CPACK_GENERATOR})
  list(GET CPACK_INSTALL_CMAKE_PROJECTS 0 build_directory)
  set(CPACK_INSTALL_CMAKE_PROJECTS "")
  foreach(component ${components_${CPACK_GENERATOR}})
    list(APPEND CPACK_INSTALL_CMAKE_PROJECTS ${build_directory} pmu-exporter ${component} /)
  endforeach()
endif()
