hivelink_test(conf SOURCES client_settings_test.cpp site_xml_test.cpp LIBRARIES hivelink::conf hivelink_test_support)
