#pragma once

#include <optional>
#include <span>
#include <string>

#include "file_survey.hpp"

namespace hivelink::detail {

/// Decides whether a drop may delete files, and a rename move them. A server deletes or moves a managed table's whole
/// directory, whoever else has files there.
class FileGuard {
 public:
  FileGuard(Metastore& metastore, FileSurvey& survey) : metastore_(metastore), survey_(survey) {}

  struct Verdict {
    Files files = Files::keep;
    std::optional<Diagnostic> note;  ///< To be told once the drop is done.
  };

  /// True if a drop of this table, or of its partitions, deletes its files unless they are shared.
  [[nodiscard]] bool may_delete(const TableRecord& table) const;
  /// Once a generic table's `path` leaves its own directory, nothing else would tell a drop that there are files.
  /// Returns a note if it changes `after`.
  [[nodiscard]] static std::optional<Diagnostic> keep_files_left_behind(const TableRecord& before, TableRecord& after);
  [[nodiscard]] Verdict judge_drop(const TableRecord& table, Files wanted) const;
  /// `partitions` are sorted.
  [[nodiscard]] Verdict judge_drop(const TableRecord& table, std::span<const std::string> partitions,
                                   Files wanted) const;

  /// @throws Unsupported if the server would move files away from where something else looks for them.
  void check_rename(const TableRecord& table) const;
  void check_rename(const TableRecord& table, const std::string& partition, const std::string& location) const;
  /// Says where the files of `table` went, if it has any and they moved.
  [[nodiscard]] std::optional<Diagnostic> note_on_rename(const TableRecord& table, const std::string& new_name) const;
  [[nodiscard]] std::optional<Diagnostic> note_on_rename(const TableRecord& table, const std::string& new_partition,
                                                         const std::string& location) const;

 private:
  [[nodiscard]] Verdict judge(const FilesAtStake& stake, const std::string& what) const;
  void refuse_repointed_partitions(const TableRecord& table) const;
  void refuse_shared_move(const FilesAtStake& stake, const std::string& home, const std::string& what) const;

  Metastore& metastore_;
  FileSurvey& survey_;
};

}  // namespace hivelink::detail
