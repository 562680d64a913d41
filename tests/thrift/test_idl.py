"""Our IDL against the Thrift classes in Hive's jars. They are read with javap, since JDK 17 cannot load 4.2's."""

import json
import re
import subprocess
import zipfile
from pathlib import Path

import pytest

IDL = Path(__file__).resolve().parents[2] / "thrift/idl/metastore.thrift"
PACKAGE = "org.apache.hadoop.hive.metastore.api."
STACKS = {"2.3.10": "hive-2.3", "3.1.3": "hive-3.1", "4.0.1": "hive-4.0", "4.1.0": "api-4.1", "4.2.0": "api-4.2"}
WRITTEN_BACK = ("Database", "Table", "Partition", "Function")
# Inherited from a service that is not in these jars.
INHERITED = {"getVersion"}
SINCE_HIVE_3 = {"get_catalogs", "get_metastore_db_uuid", "get_not_null_constraints", "add_not_null_constraint"}
# (class, id): what 2.3.10 has there instead. A field of another wire type is skipped; the client handles the second.
DIFFERENT_IN_HIVE_2 = {("Table", 16): "string", ("ThriftHiveMetastore$get_partition_names_result", 1): "MetaException"}
JAVA_TYPES = {"boolean": "bool", "byte": "i8", "short": "i16", "int": "i32", "long": "i64", "String": "string",
              "ByteBuffer": "string", "List": "list", "Set": "set", "Map": "map"}
WIRE_TYPES = {"12": "struct", "15": "list"}
NUMBER = r"\s+\d+: (?:iconst_|bipush\s+|sipush\s+)(\d+)\n"


def type_text(type_id, detail):
    if type_id == "map":
        key, value = (type_text(detail[f"{part}TypeId"], detail.get(f"{part}Type")) for part in ("key", "value"))
        return f"map<{key},{value}>"
    if type_id in ("list", "set"):
        return f"{type_id}<{type_text(detail['elemTypeId'], detail.get('elemType'))}>"
    return detail["class"] if detail else type_id.replace("binary", "string")


def fields_of(declared):
    return {field["key"]: (field["name"], type_text(field["typeId"], field.get("type"))) for field in declared}


@pytest.fixture(scope="module")
def ours(tmp_path_factory):
    """{Java class: {id: (name, type)}}. An enum's members have the type "enum"; a name that is our choice is None."""
    folder = tmp_path_factory.mktemp("idl")
    subprocess.run(["thrift", "--gen", "json", "-out", folder, IDL], check=True)
    idl = json.loads((folder / "metastore.json").read_text())
    classes = {struct["name"]: fields_of(struct["fields"]) for struct in idl["structs"]}
    for enum in idl["enums"]:
        classes[enum["name"]] = {member["value"]: (member["name"], "enum") for member in enum["members"]}
    for method in idl["services"][0]["functions"]:
        if method["name"] not in INHERITED:
            result = {key: (None, kind) for key, (_, kind) in fields_of(method["exceptions"]).items()}
            if method["returnTypeId"] != "void":
                result[0] = ("success", type_text(method["returnTypeId"], method.get("returnType")))
            classes[f"ThriftHiveMetastore${method['name']}_args"] = fields_of(method["arguments"])
            classes[f"ThriftHiveMetastore${method['name']}_result"] = result
    return classes


def java_type(text):
    return re.sub(r"(?:\w+\.)*(\w+)", lambda word: JAVA_TYPES.get(word[1], word[1]), text).replace(" ", "")


def read_class(listing):
    """Returns the fields, and the ids of the required ones."""
    types = {name: java_type(kind) for kind, name in re.findall(r"^  private (?!static)(.+) (\w+);", listing, re.M)}
    constants = listing[listing.index("static {};"):]
    if members := re.findall(rf'String (\w+)\n{NUMBER}{NUMBER}.*"<init>":\(Ljava/lang/String;II', constants):
        return {int(value): (name, "enum") for name, _, value in members}, set()
    # A union has no Java fields, so only its wire types are known.
    fields = {int(key): (name, types.get(name) or WIRE_TYPES[wire])
              for name, wire, key in re.findall(rf"String (\w+)\n{NUMBER}{NUMBER}.*TField", constants)}
    required = set(re.findall(r"String (\w+)\n\s+\d+: iconst_1\n\s+\d+: new.*MetaData", constants))
    return fields, {key for key, (name, _) in fields.items() if name in required}


@pytest.fixture(scope="module", params=STACKS)
def hive(request, peers, ours):
    """(version, {class: fields}, {class: required ids}) for those of our classes that this version has."""
    version = request.param
    pattern = rf"/hive-(metastore|standalone-metastore(-common)?)-{version}\.jar$"
    jar, = (path for path in peers.run("classpath", STACKS[version]).strip().split(":") if re.search(pattern, path))
    entries = set(zipfile.ZipFile(jar).namelist())
    present = [name for name in ours if (PACKAGE + name).replace(".", "/") + ".class" in entries]
    listing = subprocess.run(["javap", "-J-XX:TieredStopAtLevel=1", "-p", "-c", "-cp", jar,
                              *(PACKAGE + name for name in present)], check=True, capture_output=True, text=True).stdout
    classes = dict(zip(present, map(read_class, listing.split("Compiled from")[1:]), strict=True))
    return version, {name: read[0] for name, read in classes.items()}, {name: read[1] for name, read in classes.items()}


def is_enum(fields):
    return any(kind == "enum" for _, kind in fields.values())


def agrees(our_field, their_field, ours):
    (our_name, our_type), (their_name, their_type) = our_field, their_field
    their_type = re.sub(r"\w+", lambda word: "i32" if is_enum(ours.get(word[0], {})) else word[0], their_type)
    if their_type in WIRE_TYPES.values():
        our_type = "struct" if our_type in ours else our_type.split("<")[0]
    return our_name in (None, their_name) and our_type == their_type


def test_every_id_has_hives_name_and_type(ours, hive):
    version, theirs, _ = hive
    different = {(name, key): theirs[name][key][1] for name in theirs for key, field in ours[name].items()
                 if key in theirs[name] and not agrees(field, theirs[name][key], ours)}
    assert different == (DIFFERENT_IN_HIVE_2 if version == "2.3.10" else {})
    assert len(theirs["Table"]) >= 15


def test_hive_has_every_call_and_hive_4_every_field(ours, hive):
    version, theirs, _ = hive
    absent = {match[1] for name in ours.keys() - theirs.keys() if (match := re.search(r"\$(\w+)_args", name))}
    assert absent == (SINCE_HIVE_3 if version == "2.3.10" else set())
    if version.startswith("4"):
        assert [(name, key) for name in ours for key in ours[name] if key not in theirs[name]] == []


def test_records_that_are_written_back_have_every_field(ours, hive):
    _, theirs, _ = hive
    records = list(WRITTEN_BACK)
    for name in records:
        inner = {word for _, kind in ours[name].values() for word in re.findall(r"\w+", kind) if word in ours}
        records += sorted(inner - set(records))
    assert "PrivilegeGrantInfo" in records
    assert [(name, key) for name in records for key in theirs.get(name, {}) if key not in ours[name]] == []


def test_no_required_field_argument_or_exception_is_missing(ours, hive):
    _, theirs, required = hive
    needed = {name: theirs[name] if "$" in name else required[name] for name in theirs}
    assert required["GetTableRequest"] == {1, 2}
    assert [(name, key) for name, keys in needed.items() for key in keys if key not in ours[name]] == []
