target_sources(hivelink_thrift PRIVATE channel.cpp connector.cpp framed.cpp socket.cpp)
