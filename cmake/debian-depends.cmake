# Run by CPack. dpkg-shlibdeps finds what the command links; this adds what it cannot see.

# Loaded at run time: by the jdbc catalog, and for Kerberos and delegation tokens.
set(depends libpq5 libmariadb3 libgssapi-krb5-2 libsasl2-2 libsasl2-modules libsasl2-modules-gssapi-mit)

# Named by the installed CMake targets.
list(REMOVE_DUPLICATES CPACK_HIVELINK_LINK_FILES)
foreach(file IN LISTS CPACK_HIVELINK_LINK_FILES)
  execute_process(COMMAND dpkg-query --search ${file} OUTPUT_VARIABLE owner COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX MATCH "^[^:]+" owner "${owner}")
  list(APPEND depends ${owner})
endforeach()

list(REMOVE_DUPLICATES depends)
list(SORT depends)
list(JOIN depends ", " CPACK_DEBIAN_PACKAGE_DEPENDS)
