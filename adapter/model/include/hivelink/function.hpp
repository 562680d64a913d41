#pragma once

#include <string>
#include <vector>

namespace hivelink {

enum class FunctionLanguage { java, scala, python };
enum class ResourceKind { jar, file, archive };

struct Resource {
  ResourceKind kind = ResourceKind::jar;
  std::string uri;

  friend bool operator==(const Resource&, const Resource&) = default;
};

struct Function {
  std::string class_name;
  FunctionLanguage language = FunctionLanguage::java;
  std::vector<Resource> resources;

  friend bool operator==(const Function&, const Function&) = default;
};

}  // namespace hivelink
