// The part of the Hive metastore's interface that hivelink uses. tests/thrift/test_idl.py compares every id, name and
// type here with the classes in Hive's jars.
//
// A record that is read and written back has every field up to Hive 4.2, because an alter replaces the whole record.
// Fields that may be null are optional, so that they stay null. Other structs have only the fields that we use.

namespace cpp hivelink.hms

enum PrincipalType { USER = 1, ROLE = 2, GROUP = 3 }
enum DatabaseType { NATIVE = 1, REMOTE = 2 }
enum SerdeType { HIVE = 1, SCHEMA_REGISTRY = 2 }
enum FunctionType { JAVA = 1 }
enum ResourceType { JAR = 1, FILE = 2, ARCHIVE = 3 }
enum ClientCapability { INSERT_ONLY_TABLES = 2 }

// Column statistics

struct Decimal { 1: binary unscaled, 3: i16 scale }
struct Date { 1: i64 daysSinceEpoch }
struct Timestamp { 1: i64 secondsSinceEpoch }

struct BooleanColumnStatsData { 1: i64 numTrues, 2: i64 numFalses, 3: i64 numNulls, 4: optional binary bitVectors }
struct BinaryColumnStatsData { 1: i64 maxColLen, 2: double avgColLen, 3: i64 numNulls, 4: optional binary bitVectors }
struct StringColumnStatsData {
  1: i64 maxColLen, 2: double avgColLen, 3: i64 numNulls, 4: i64 numDVs, 5: optional binary bitVectors
}
struct LongColumnStatsData {
  1: optional i64 lowValue, 2: optional i64 highValue, 3: i64 numNulls, 4: i64 numDVs
  5: optional binary bitVectors, 6: optional binary histogram
}
struct DoubleColumnStatsData {
  1: optional double lowValue, 2: optional double highValue, 3: i64 numNulls, 4: i64 numDVs
  5: optional binary bitVectors, 6: optional binary histogram
}
struct DecimalColumnStatsData {
  1: optional Decimal lowValue, 2: optional Decimal highValue, 3: i64 numNulls, 4: i64 numDVs
  5: optional binary bitVectors, 6: optional binary histogram
}
struct DateColumnStatsData {
  1: optional Date lowValue, 2: optional Date highValue, 3: i64 numNulls, 4: i64 numDVs
  5: optional binary bitVectors, 6: optional binary histogram
}
struct TimestampColumnStatsData {
  1: optional Timestamp lowValue, 2: optional Timestamp highValue, 3: i64 numNulls, 4: i64 numDVs
  5: optional binary bitVectors, 6: optional binary histogram
}

union ColumnStatisticsData {
  1: BooleanColumnStatsData booleanStats
  2: LongColumnStatsData longStats
  3: DoubleColumnStatsData doubleStats
  4: StringColumnStatsData stringStats
  5: BinaryColumnStatsData binaryStats
  6: DecimalColumnStatsData decimalStats
  7: DateColumnStatsData dateStats
  8: TimestampColumnStatsData timestampStats
}

struct ColumnStatisticsObj { 1: string colName, 2: string colType, 3: ColumnStatisticsData statsData }
struct ColumnStatisticsDesc {
  1: bool isTblLevel, 2: string dbName, 3: string tableName
  4: optional string partName, 5: optional i64 lastAnalyzed, 6: optional string catName
}
struct ColumnStatistics {
  1: ColumnStatisticsDesc statsDesc, 2: list<ColumnStatisticsObj> statsObj
  3: optional bool isStatsCompliant, 4: optional string engine
}

// Records

struct PrivilegeGrantInfo {
  1: optional string privilege
  2: optional i32 createTime
  3: optional string grantor
  4: optional PrincipalType grantorType
  5: optional bool grantOption
}

struct PrincipalPrivilegeSet {
  1: optional map<string, list<PrivilegeGrantInfo>> userPrivileges
  2: optional map<string, list<PrivilegeGrantInfo>> groupPrivileges
  3: optional map<string, list<PrivilegeGrantInfo>> rolePrivileges
}

struct Database {
  1: optional string name
  2: optional string description
  3: optional string locationUri
  4: optional map<string, string> parameters
  5: optional PrincipalPrivilegeSet privileges
  6: optional string ownerName
  7: optional PrincipalType ownerType
  8: optional string catalogName
  9: optional i32 createTime
  10: optional string managedLocationUri
  11: optional DatabaseType type
  12: optional string connector_name
  13: optional string remote_dbname
}

struct FieldSchema { 1: optional string name, 2: optional string type, 3: optional string comment }
struct Order { 1: string col, 2: i32 order }

struct SerDeInfo {
  1: optional string name
  2: optional string serializationLib
  3: optional map<string, string> parameters
  4: optional string description
  5: optional string serializerClass
  6: optional string deserializerClass
  7: optional SerdeType serdeType
}

struct SkewedInfo {
  1: list<string> skewedColNames
  2: list<list<string>> skewedColValues
  3: map<list<string>, string> skewedColValueLocationMaps
}

struct StorageDescriptor {
  1: list<FieldSchema> cols
  2: optional string location
  3: optional string inputFormat
  4: optional string outputFormat
  5: bool compressed
  6: i32 numBuckets
  7: SerDeInfo serdeInfo
  8: list<string> bucketCols
  9: list<Order> sortCols
  10: map<string, string> parameters
  11: optional SkewedInfo skewedInfo
  12: optional bool storedAsSubDirectories
}

struct FileMetadata { 1: i8 type, 2: i8 version, 3: optional list<binary> data }
struct ObjectDictionary { 1: map<string, list<binary>> values }

// A pointer, since a Table holds these in turn.
struct SourceTable { 1: optional Table & table, 2: i64 insertedCount, 3: i64 updatedCount, 4: i64 deletedCount }

struct CreationMetadata {
  1: string catName
  2: string dbName
  3: string tblName
  4: set<string> tablesUsed
  5: optional string validTxnList
  6: optional i64 materializationTime
  7: optional list<SourceTable> sourceTables
}

struct Table {
  1: string tableName
  2: string dbName
  3: optional string owner
  4: i32 createTime
  5: i32 lastAccessTime
  6: i32 retention
  7: StorageDescriptor sd
  8: list<FieldSchema> partitionKeys
  9: map<string, string> parameters
  10: optional string viewOriginalText
  11: optional string viewExpandedText
  12: optional string tableType
  13: optional PrincipalPrivilegeSet privileges
  14: optional bool temporary
  15: optional bool rewriteEnabled
  16: optional CreationMetadata creationMetadata
  17: optional string catName
  18: optional PrincipalType ownerType
  19: optional i64 writeId
  20: optional bool isStatsCompliant
  21: optional ColumnStatistics colStats
  22: optional i8 accessType
  23: optional list<string> requiredReadCapabilities
  24: optional list<string> requiredWriteCapabilities
  25: optional i64 id
  26: optional FileMetadata fileMetadata
  27: optional ObjectDictionary dictionary
  28: optional i64 txnId
}

struct Partition {
  1: list<string> values
  2: string dbName
  3: string tableName
  4: i32 createTime
  5: i32 lastAccessTime
  6: StorageDescriptor sd
  7: map<string, string> parameters
  8: optional PrincipalPrivilegeSet privileges
  9: optional string catName
  10: optional i64 writeId
  11: optional bool isStatsCompliant
  12: optional ColumnStatistics colStats
  13: optional FileMetadata fileMetadata
}

struct ResourceUri { 1: ResourceType resourceType, 2: string uri }

struct Function {
  1: string functionName
  2: string dbName
  3: string className
  4: optional string ownerName
  5: PrincipalType ownerType = PrincipalType.USER
  6: i32 createTime
  7: FunctionType functionType = FunctionType.JAVA
  8: list<ResourceUri> resourceUris
  9: optional string catName
}

// Constraints

struct SQLPrimaryKey {
  1: string table_db, 2: string table_name, 3: string column_name, 4: i32 key_seq, 5: optional string pk_name
  6: bool enable_cstr, 7: bool validate_cstr, 8: bool rely_cstr, 9: optional string catName
}
struct SQLNotNullConstraint {
  1: optional string catName, 2: string table_db, 3: string table_name, 4: string column_name
  5: optional string nn_name, 6: bool enable_cstr, 7: bool validate_cstr, 8: bool rely_cstr
}
// Only ever sent as empty lists.
struct SQLForeignKey {}
struct SQLUniqueConstraint {}
struct SQLDefaultConstraint {}
struct SQLCheckConstraint {}

// Requests and replies

struct EnvironmentContext { 1: map<string, string> properties }
struct ClientCapabilities { 1: list<ClientCapability> values }
struct GetCatalogsResponse { 1: list<string> names }

struct GetTableRequest {
  1: string dbName, 2: string tblName, 3: ClientCapabilities capabilities, 4: optional string catName
}
struct GetTableResult { 1: required Table table }
struct GetTablesRequest {
  1: string dbName, 2: list<string> tblNames, 3: ClientCapabilities capabilities, 4: optional string catName
}
struct GetTablesResult { 1: required list<Table> tables }

struct PrimaryKeysRequest { 1: string db_name, 2: string tbl_name, 3: optional string catName }
struct PrimaryKeysResponse { 1: required list<SQLPrimaryKey> primaryKeys }
struct NotNullConstraintsRequest { 1: string catName, 2: string db_name, 3: string tbl_name }
struct NotNullConstraintsResponse { 1: required list<SQLNotNullConstraint> notNullConstraints }
struct AddPrimaryKeyRequest { 1: list<SQLPrimaryKey> primaryKeyCols }
struct AddNotNullConstraintRequest { 1: list<SQLNotNullConstraint> notNullConstraintCols }
struct DropConstraintRequest {
  1: string dbname, 2: string tablename, 3: string constraintname, 4: optional string catName
}

struct AddPartitionsRequest {
  1: string dbName, 2: string tblName, 3: list<Partition> parts, 4: bool ifNotExists, 5: bool needResult
  6: optional string catName
}
struct AddPartitionsResult { 1: optional list<Partition> partitions }
union RequestPartsSpec { 1: list<string> names }
struct DropPartitionsRequest {
  1: string dbName, 2: string tblName, 3: RequestPartsSpec parts, 4: bool deleteData, 5: bool ifExists
  8: bool needResult, 9: optional string catName
}
struct DropPartitionsResult {}

struct TableStatsRequest {
  1: string dbName, 2: string tblName, 3: list<string> colNames, 4: optional string catName, 6: string engine = "hive"
}
struct TableStatsResult { 1: required list<ColumnStatisticsObj> tableStats }
struct PartitionsStatsRequest {
  1: string dbName, 2: string tblName, 3: list<string> colNames, 4: list<string> partNames
  5: optional string catName, 7: string engine = "hive"
}
struct PartitionsStatsResult { 1: required map<string, list<ColumnStatisticsObj>> partStats }

exception MetaException { 1: string message }
exception NoSuchObjectException { 1: string message }
exception UnknownDBException { 1: string message }
exception AlreadyExistsException { 1: string message }
exception InvalidObjectException { 1: string message }
exception InvalidOperationException { 1: string message }
exception InvalidInputException { 1: string message }
exception ConfigValSecurityException { 1: string message }

service ThriftHiveMetastore {
  string getVersion()
  string get_metastore_db_uuid() throws (1: MetaException meta)
  string getMetaConf(1: string key) throws (1: MetaException meta)
  string get_config_value(1: string name, 2: string defaultValue) throws (1: ConfigValSecurityException hidden)
  GetCatalogsResponse get_catalogs() throws (1: MetaException meta)
  list<string> set_ugi(1: string user_name, 2: list<string> group_names) throws (1: MetaException meta)
  string get_delegation_token(1: string token_owner, 2: string renewer_kerberos_principal_name)
    throws (1: MetaException meta)
  void cancel_delegation_token(1: string token_str_form) throws (1: MetaException meta)

  list<string> get_all_databases() throws (1: MetaException meta)
  list<string> get_databases(1: string pattern) throws (1: MetaException meta)
  Database get_database(1: string name) throws (1: NoSuchObjectException missing, 2: MetaException meta)
  void create_database(1: Database database)
    throws (1: AlreadyExistsException exists, 2: InvalidObjectException invalid, 3: MetaException meta)
  void alter_database(1: string dbname, 2: Database db) throws (1: MetaException meta, 2: NoSuchObjectException missing)
  void drop_database(1: string name, 2: bool deleteData, 3: bool cascade)
    throws (1: NoSuchObjectException missing, 2: InvalidOperationException refused, 3: MetaException meta)

  list<string> get_all_tables(1: string db_name) throws (1: MetaException meta)
  list<string> get_tables_by_type(1: string db_name, 2: string pattern, 3: string tableType)
    throws (1: MetaException meta)
  GetTableResult get_table_req(1: GetTableRequest req) throws (1: MetaException meta, 2: NoSuchObjectException missing)
  GetTablesResult get_table_objects_by_name_req(1: GetTablesRequest req)
    throws (1: MetaException meta, 2: InvalidOperationException refused, 3: UnknownDBException missing)
  void create_table(1: Table tbl)
    throws (1: AlreadyExistsException exists, 2: InvalidObjectException invalid, 3: MetaException meta,
            4: NoSuchObjectException missing)
  void create_table_with_constraints(
      1: Table tbl, 2: list<SQLPrimaryKey> primaryKeys, 3: list<SQLForeignKey> foreignKeys,
      4: list<SQLUniqueConstraint> uniqueConstraints, 5: list<SQLNotNullConstraint> notNullConstraints,
      6: list<SQLDefaultConstraint> defaultConstraints, 7: list<SQLCheckConstraint> checkConstraints)
    throws (1: AlreadyExistsException exists, 2: InvalidObjectException invalid, 3: MetaException meta,
            4: NoSuchObjectException missing)
  void alter_table_with_environment_context(
      1: string dbname, 2: string tbl_name, 3: Table new_tbl, 4: EnvironmentContext environment_context)
    throws (1: InvalidOperationException refused, 2: MetaException meta)
  void drop_table(1: string dbname, 2: string name, 3: bool deleteData)
    throws (1: NoSuchObjectException missing, 2: MetaException meta)

  PrimaryKeysResponse get_primary_keys(1: PrimaryKeysRequest request)
    throws (1: MetaException meta, 2: NoSuchObjectException missing)
  NotNullConstraintsResponse get_not_null_constraints(1: NotNullConstraintsRequest request)
    throws (1: MetaException meta, 2: NoSuchObjectException missing)
  void add_primary_key(1: AddPrimaryKeyRequest req) throws (1: NoSuchObjectException missing, 2: MetaException meta)
  void add_not_null_constraint(1: AddNotNullConstraintRequest req)
    throws (1: NoSuchObjectException missing, 2: MetaException meta)
  void drop_constraint(1: DropConstraintRequest req) throws (1: NoSuchObjectException missing, 2: MetaException meta)

  // Hive 2.3 sends a MetaException as id 1.
  list<string> get_partition_names(1: string db_name, 2: string tbl_name, 3: i16 max_parts)
    throws (1: NoSuchObjectException missing, 2: MetaException meta)
  list<string> get_partition_names_ps(
      1: string db_name, 2: string tbl_name, 3: list<string> part_vals, 4: i16 max_parts)
    throws (1: MetaException meta, 2: NoSuchObjectException missing)
  Partition get_partition(1: string db_name, 2: string tbl_name, 3: list<string> part_vals)
    throws (1: MetaException meta, 2: NoSuchObjectException missing)
  list<Partition> get_partitions_by_names(1: string db_name, 2: string tbl_name, 3: list<string> names)
    throws (1: MetaException meta, 2: NoSuchObjectException missing, 3: InvalidObjectException invalid)
  list<Partition> get_partitions_by_filter(1: string db_name, 2: string tbl_name, 3: string filter, 4: i16 max_parts)
    throws (1: MetaException meta, 2: NoSuchObjectException missing)
  AddPartitionsResult add_partitions_req(1: AddPartitionsRequest request)
    throws (1: InvalidObjectException invalid, 2: AlreadyExistsException exists, 3: MetaException meta)
  void alter_partition_with_environment_context(
      1: string db_name, 2: string tbl_name, 3: Partition new_part, 4: EnvironmentContext environment_context)
    throws (1: InvalidOperationException refused, 2: MetaException meta)
  void rename_partition(1: string db_name, 2: string tbl_name, 3: list<string> part_vals, 4: Partition new_part)
    throws (1: InvalidOperationException refused, 2: MetaException meta)
  DropPartitionsResult drop_partitions_req(1: DropPartitionsRequest req)
    throws (1: NoSuchObjectException missing, 2: MetaException meta)

  list<string> get_functions(1: string dbName, 2: string pattern) throws (1: MetaException meta)
  Function get_function(1: string dbName, 2: string funcName)
    throws (1: MetaException meta, 2: NoSuchObjectException missing)
  void create_function(1: Function func)
    throws (1: AlreadyExistsException exists, 2: InvalidObjectException invalid, 3: MetaException meta,
            4: NoSuchObjectException missing)
  void alter_function(1: string dbName, 2: string funcName, 3: Function newFunc)
    throws (1: InvalidOperationException refused, 2: MetaException meta)
  void drop_function(1: string dbName, 2: string funcName)
    throws (1: NoSuchObjectException missing, 2: MetaException meta)

  TableStatsResult get_table_statistics_req(1: TableStatsRequest request)
    throws (1: NoSuchObjectException missing, 2: MetaException meta)
  PartitionsStatsResult get_partitions_statistics_req(1: PartitionsStatsRequest request)
    throws (1: NoSuchObjectException missing, 2: MetaException meta)
  bool update_table_column_statistics(1: ColumnStatistics stats_obj)
    throws (1: NoSuchObjectException missing, 2: InvalidObjectException invalid, 3: MetaException meta,
            4: InvalidInputException input)
  bool update_partition_column_statistics(1: ColumnStatistics stats_obj)
    throws (1: NoSuchObjectException missing, 2: InvalidObjectException invalid, 3: MetaException meta,
            4: InvalidInputException input)
}
