#include "hivelink/catalog_factory.hpp"

#include <fmt/format.h>

#include "hivelink/detail/text.hpp"

namespace hivelink {

void CatalogTypes::add(const std::string& type, CatalogFactory factory) { factories_[type] = std::move(factory); }

std::shared_ptr<Catalog> CatalogTypes::create(const std::string& name, Properties options) const {
  const auto type = options.extract("type");
  const auto factory = type ? factories_.find(type.mapped()) : factories_.end();
  if (factory != factories_.end()) return factory->second(name, options);

  std::vector<std::string> known;
  known.reserve(factories_.size());
  for (const auto& entry : factories_) known.push_back(entry.first);
  throw InvalidArgument(type ? fmt::format("unknown catalog type {}", detail::quote_string(type.mapped()))
                             : fmt::format("catalog {} needs the option 'type'", detail::quote_identifier(name)),
                        fmt::format("the types are: {}", fmt::join(known, ", ")));
}

}  // namespace hivelink
