#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>

#include "hivelink/catalog.hpp"

namespace hivelink {

/// Makes a catalog from the options of CREATE CATALOG, less `type`.
using CatalogFactory = std::function<std::shared_ptr<Catalog>(const std::string& name, const Properties& options)>;

/// The catalog types that CREATE CATALOG can name.
class CatalogTypes {
 public:
  /// Replaces an earlier factory of that type.
  void add(const std::string& type, CatalogFactory factory);

  /// `options` must hold `type`.
  /// @throws InvalidArgument for an unknown type, and what its factory throws.
  [[nodiscard]] std::shared_ptr<Catalog> create(const std::string& name, Properties options) const;

 private:
  std::map<std::string, CatalogFactory> factories_;
};

}  // namespace hivelink
