# What is installed beside the program, and the packages that CPack makes of it.
set(shared ${CMAKE_INSTALL_DATADIR}/pmu-exporter)
install(FILES deploy/systemd/pmu-exporter.service DESTINATION lib/systemd/system)
install(DIRECTORY helm/pmu-exporter/dashboards helm/pmu-exporter/rules deploy/prometheus deploy/slurm
        DESTINATION ${shared} USE_SOURCE_PERMISSIONS)
install(FILES deploy/systemd/resctrl.conf deploy/systemd/rdma.conf DESTINATION ${shared}/systemd)
install(FILES README.md LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(FILES ${CIVETWEB_SOURCE_DIR}/LICENSE.md DESTINATION ${CMAKE_INSTALL_DOCDIR}/libraries
        RENAME civetweb)
install(DIRECTORY docs DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(FILES deploy/usage/pmu-exporter.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES deploy/usage/pmu-exporter.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions
        RENAME pmu-exporter)
install(FILES deploy/usage/pmu-exporter.fish DESTINATION ${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d)
# Debian's zsh looks in the first below /usr, and every other in the second.
foreach(functions vendor-completions site-functions)
  install(FILES deploy/usage/pmu-exporter.zsh DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/${functions}
          RENAME _pmu-exporter)
endforeach()

# Only a package manager can keep the administrator's changes to these.
install(FILES config/default.yaml DESTINATION /etc/pmu-exporter RENAME config.yaml
        COMPONENT settings EXCLUDE_FROM_ALL)
install(FILES deploy/systemd/environment DESTINATION /etc/default RENAME pmu-exporter
        COMPONENT settings EXCLUDE_FROM_ALL)

# The .deb uses the distribution's libraries. The others hold the portable program, which has its own.
if(PMU_PORTABLE)
  set(CPACK_GENERATOR RPM TGZ)
  install(DIRECTORY ${CMAKE_SYSROOT}/licences/ DESTINATION ${CMAKE_INSTALL_DOCDIR}/libraries)
else()
  set(CPACK_GENERATOR DEB)
endif()
set(CPACK_PROJECT_CONFIG_FILE ${PROJECT_SOURCE_DIR}/cmake/PackageContents.cmake)
set(CPACK_PACKAGE_FILE_NAME pmu-exporter-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_VENDOR pmu-exporter)
set(CPACK_PACKAGE_CONTACT pmu-exporter CACHE STRING "The packages' maintainer: NAME <ADDRESS>")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Prometheus exporter of hardware counters per cgroup")
set(CPACK_PACKAGE_DESCRIPTION "It exports perf_event counters for each container, job and service,
uncore counters for each socket, and InfiniBand counters for each port.")
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)

set(scripts ${PROJECT_SOURCE_DIR}/deploy/packages)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION net)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS init-system-helpers)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA
  ${scripts}/conffiles ${scripts}/postinst ${scripts}/prerm ${scripts}/postrm)

set(CPACK_RPM_FILE_NAME RPM-DEFAULT)
set(CPACK_RPM_PACKAGE_ARCHITECTURE ${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_RPM_PACKAGE_LICENSE Apache-2.0)
set(CPACK_RPM_PACKAGE_DESCRIPTION ${CPACK_PACKAGE_DESCRIPTION})
set(CPACK_RPM_PRE_UNINSTALL_SCRIPT_FILE ${scripts}/rpm-preun)
set(CPACK_RPM_POST_TRANS_SCRIPT_FILE ${scripts}/rpm-posttrans)
set(CPACK_RPM_USER_FILELIST
  "%config(noreplace) /etc/pmu-exporter/config.yaml" "%config(noreplace) /etc/default/pmu-exporter")
set(CPACK_RPM_EXCLUDE_FROM_AUTO_FILELIST_ADDITION /etc/default /usr/lib/systemd /usr/lib/systemd/system
  /usr/share/man /usr/share/man/man1 /usr/share/bash-completion /usr/share/bash-completion/completions
  /usr/share/fish /usr/share/fish/vendor_completions.d /usr/share/zsh /usr/share/zsh/site-functions)
set(CPACK_RPM_SPEC_MORE_DEFINE "%global _build_id_links none")
include(CPack)
