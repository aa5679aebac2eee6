# The programs carry their lessons, so they need no file beside them.
include(GNUInstallDirs)
set(docs "${CMAKE_INSTALL_DATAROOTDIR}/doc/locklab")
install(TARGETS locklab-cli)
install(FILES README.md CHANGELOG.md DESTINATION "${docs}")
install(FILES LICENSE DESTINATION "${docs}" RENAME copyright)
install(DIRECTORY docs examples scenarios DESTINATION "${docs}")
install(FILES assets/step.png assets/matrix.png DESTINATION "${docs}/assets")

set(CPACK_DEBIAN_PACKAGE_DEPENDS "redis-server (>= 5:7.0) | valkey-server")
if(LOCKLAB_WINDOW)
  set(id app.locklab.LockLab)
  install(TARGETS locklab)
  install(FILES assets/${id}.desktop DESTINATION "${CMAKE_INSTALL_DATAROOTDIR}/applications")
  install(FILES assets/${id}.metainfo.xml DESTINATION "${CMAKE_INSTALL_DATAROOTDIR}/metainfo")
  install(FILES assets/locklab.svg RENAME ${id}.svg
          DESTINATION "${CMAKE_INSTALL_DATAROOTDIR}/icons/hicolor/scalable/apps")
  # Qt loads its platform plugins at run time, where no tool sees them.
  string(APPEND CPACK_DEBIAN_PACKAGE_DEPENDS ", qt6-qpa-plugins, qt6-wayland, fonts-inter, fonts-jetbrains-mono"
         ", qt6-translations-l10n, fonts-wqy-microhei | fonts-noto-cjk")
endif()

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME locklab)
set(CPACK_PACKAGE_CONTACT "The Lock Lab authors")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "simulator and test-bed for Redis locks")
set(CPACK_PACKAGE_DESCRIPTION "Runs Redis locks on a real Redis and shows where they break: step by\nstep, on real threads, or by a search of every schedule.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION education)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
include(CPack)
