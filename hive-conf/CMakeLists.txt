pkg_check_modules(expat REQUIRED IMPORTED_TARGET GLOBAL expat>=2.4)
find_package(OpenSSL 3 REQUIRED GLOBAL)

hivelink_library(conf
  SOURCES src/client_settings.cpp src/credential_store.cpp src/endpoint.cpp src/hive_conf.cpp
          src/java_data.cpp src/site_xml.cpp src/substitution.cpp src/values.cpp
  PUBLIC hivelink::core
  PRIVATE PkgConfig::expat OpenSSL::Crypto)
