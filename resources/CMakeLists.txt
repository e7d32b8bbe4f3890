# What is installed beside the binary, and the Debian package of both.
set(data ${CMAKE_INSTALL_DATADIR})
# The raw format stores no file names, and rejects the default ENCODING of UTF-8.
file(ARCHIVE_CREATE OUTPUT ${CMAKE_CURRENT_BINARY_DIR}/gclens.1.gz PATHS ${CMAKE_CURRENT_SOURCE_DIR}/linux/gclens.1
     ENCODING OEM FORMAT raw COMPRESSION GZip COMPRESSION_LEVEL 9)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS linux/gclens.1)

install(FILES ${CMAKE_CURRENT_BINARY_DIR}/gclens.1.gz DESTINATION ${CMAKE_INSTALL_MANDIR}/man1 COMPONENT app)
install(FILES gclens.svg DESTINATION ${data}/icons/hicolor/scalable/apps COMPONENT app)
install(FILES linux/gclens.desktop DESTINATION ${data}/applications COMPONENT app)
install(FILES linux/app.gclens.gclens.metainfo.xml DESTINATION ${data}/metainfo COMPONENT app)
install(FILES linux/gclens.bash DESTINATION ${data}/bash-completion/completions RENAME gclens COMPONENT app)
install(FILES linux/gclens.zsh DESTINATION ${data}/zsh/vendor-completions RENAME _gclens COMPONENT app)
install(FILES linux/gclens.fish DESTINATION ${data}/fish/vendor_completions.d COMPONENT app)
install(FILES linux/gclens-mime.xml DESTINATION ${data}/mime/packages RENAME gclens.xml COMPONENT app)
install(FILES linux/copyright ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/CHANGELOG.md
        TYPE DOC COMPONENT app)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs TYPE DOC COMPONENT app PATTERN *.sh EXCLUDE)

set(CPACK_GENERATOR DEB)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_COMPONENTS_ALL app)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The gclens developers")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "diagnoses a JVM that froze, leaks or ran out of memory")
set(CPACK_DEBIAN_APP_DESCRIPTION "gclens joins GC logs, heap dumps, flight recordings, thread dumps and crash
reports into one diagnosis, and watches running JVMs. It has a graphical and
a command-line interface, works offline and needs no Java.")
set(CPACK_DEBIAN_APP_PACKAGE_NAME gclens)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# These are loaded at run time, so the scan of linked libraries does not find them.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "qt6-qpa-plugins, fonts-dejavu-core, tzdata")
# Their triggers register the file types with file managers.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "shared-mime-info, desktop-file-utils")
include(CPack)
