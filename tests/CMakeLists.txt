find_package(GTest REQUIRED)

# The folders that are not named here hold only pytest files and data.
foreach(suite support core typemap conf expr arrow catalog jdbc thrift security sql plan fuzz interop)
  add_subdirectory(${suite})
endforeach()
