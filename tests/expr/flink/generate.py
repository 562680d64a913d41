#!/usr/bin/env python3
"""Prints the questions for AskFlink.java: the written ones, then every function and operator over many arguments."""

import argparse
import itertools
import random
import re
from collections.abc import Iterator
from pathlib import Path

HERE = Path(__file__).resolve().parent
FUNCTION_TABLE = HERE.parents[2] / "adapter/expr/src/functions.cpp"

# By the letters of the signatures in the table of functions.
VALUES = {
    "i": ["ti", "si", "i", "l", "nti", "ni", "nl", "1", "0", "-2", "3000000000"],
    "x": ["d", "d0", "dw", "nd", "1.50", "0.001"],
    "n": ["fl", "f", "nf", "1e3"],
    "c": ["c", "v", "s", "nc", "nv", "ns", "'a'", "'abc'", "''", "'中文'"],
    "y": ["bn", "vb", "y", "ny", "X'0A'"],
    "b": ["b", "nb", "TRUE"],
    "D": ["dt", "ndt", "DATE '2024-01-31'"],
    "T": ["tm", "ntm", "TIME '10:00:00.5'"],
    "t": ["ts0", "ts", "ts9", "nts", "ltz", "ltz6", "nltz", "TIMESTAMP '2024-01-31 10:00:00.12'", "PROCTIME()"],
    "v": ["INTERVAL '1' DAY", "INTERVAL '5' SECOND", "INTERVAL '1' YEAR"],
    "a": ["a", "sa", "la", "ra", "na", "nsa", "ARRAY[1, 2]", "ARRAY['a']"],
    "u": ["ms"],
    "m": ["m", "im", "nm", "MAP['a', 1]"],
    "r": ["r", "nr", "ROW(1, 'a')", "ROW(i, nl)"],
    "0": ["NULL"],
}
FAMILIES = {"x": "ix", "n": "ixn", "s": "cy", "d": "DTtt", "*": "".join(VALUES), "?": "".join(VALUES)}
UNITS = ["YEAR", "QUARTER", "MONTH", "WEEK", "DAY", "HOUR", "MINUTE", "SECOND", "MICROSECOND", "NANOSECOND"]
TYPES = [
    "TINYINT", "INT", "BIGINT", "FLOAT", "DOUBLE", "DECIMAL(12, 4)", "BOOLEAN", "STRING", "CHAR(2)", "VARCHAR(5)",
    "BYTES", "BINARY(2)", "DATE", "TIME", "TIME(3)", "TIMESTAMP", "TIMESTAMP(3)", "TIMESTAMP_LTZ(3)", "ARRAY<INT>",
    "ARRAY<STRING NOT NULL>", "ARRAY<BOOLEAN>", "ARRAY<DATE>", "MAP<STRING, INT>", "MULTISET<BIGINT>",
    "ROW<p INT, q STRING>",
]  # fmt: skip
SYNTAX = {
    **{f"{{}} {operator} {{}}": "nn|xx|dv|vd|vn" for operator in "+-*/%"},
    **{f"{{}} {operator} {{}}": "nn|cc|tt|c*" for operator in ("=", "<>", "<", ">=", "IS DISTINCT FROM")},
    "{} || {}": "cc|yy|aa",
    "{} AND {}": "bb",
    "{} OR {}": "bb",
    "NOT {}": "b",
    "- {}": "n|v",
    "+ {}": "n|v",
    "{} IS NULL": "*",
    "{} IS NOT TRUE": "b",
    "{} IS JSON": "c",
    "{} BETWEEN {} AND {}": "nnn|ccc|ttt|bbb",
    "{} IN ({}, {})": "nnn|ccc|ttt",
    "{} NOT IN ({})": "nn|cc",
    "{} LIKE {}": "cc",
    "{} NOT SIMILAR TO {} ESCAPE {}": "ccc",
    "{}[{}]": "ai|mc|mi",
    "CASE WHEN {} THEN {} END": "b*",
    "CASE WHEN {} THEN {} ELSE {} END": "bnn|bcc|btt|baa|bmm|brr|byy|bTT",
    "CASE {} WHEN {} THEN {} WHEN {} THEN {} ELSE {} END": "iicicc|ccncnn|iititt",
    "ARRAY[{}, {}]": "nn|cc|tt|aa|mm|rr|yy|TT|*0",
    "MAP[{}, {}, {}, {}]": "cncn|icic",
    "ROW({}, {})": "**",
    "({}, {}) OVERLAPS ({}, {})": "tttt|DvDD|TTTv",
    "TRIM({})": "c",
    "SUBSTRING({} FROM {} FOR {})": "cii",
    "CEIL({})": "n",
    "NULLIF({}, {})": "cc",
    "HOUR({})": "t",
    "JSON_VALUE({}, {} RETURNING INT DEFAULT {} ON EMPTY)": "cci",
    "CAST({} AS STRING)": "i",
    "TRY_CAST({} AS INT)": "c",
    "TRIM(LEADING {} FROM {})": "cc",
    "POSITION({} IN {})": "cc|yy",
    "OVERLAY({} PLACING {} FROM {} FOR {})": "ccii|yyii",
    "JSON_VALUE({}, {})": "cc",
    "JSON_QUERY({}, {})": "cc",
    "JSON_EXISTS({}, {})": "cc",
    "JSON_OBJECT({} VALUE {})": "c*",
    "JSON_ARRAY({}, {})": "**",
    "EXTRACT(<unit> FROM {})": "d|v",
    "FLOOR({} TO <unit>)": "d",
    "TIMESTAMPADD(<unit>, {}, {})": "id",
    "TIMESTAMPDIFF(<unit>, {}, {})": "dd",
    "CAST({} AS <type>)": "*|n|c|t|a",
    "TRY_CAST({} AS <type>)": "*|n|c",
}
# Operands that are operations, and places between operators: together they decide where parentheses go.
OPERATIONS = {"c": "ns || s", "i": "ni + i", "n": "ni + d", "b": "nb OR b", "t": "ts + INTERVAL '1' DAY", "*": "i + 1"}
PLACES = ["s || {}", "{} || s", "2 * {}", "- {}", "b = {}", "FLOOR({} TO DAY)", "{} + INTERVAL '1' DAY"]
ALIKE = "nn|nnn|cc|ccc|tt|aa|mm|rr|yy|*0|0*"


class Generator:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.forms = dict(SYNTAX)
        self.aggregates: dict[str, str] = {}
        for name, signatures, rest in re.findall(r'{"(\w+)", "([^"]*)", ([^}]+)}', FUNCTION_TABLE.read_text()):
            if "special_syntax" in rest:
                continue
            if signatures in ("*+", "**", "?*"):
                signatures += "|" + ALIKE
            if signatures == "a*":
                signatures = "ai|an|ac|a*"
            repeated = re.sub(r"(\w*)([^|])\+", r"\1\2|\1\2\2|\1\2\2\2", signatures.replace("!", ""))
            for signature in repeated.split("|"):
                forms = self.aggregates if "aggregate" in rest else self.forms
                form = f"{name}({', '.join(['{}'] * len(signature))})"
                forms[form] = f"{forms[form]}|{signature}" if form in forms else signature

    def value(self, letter: str) -> str:
        return self.random.choice(VALUES[self.random.choice(FAMILIES.get(letter, letter))])

    def fill(self, form: str, arguments: list[str]) -> str:
        form = form.replace("<unit>", self.random.choice(UNITS)).replace("<type>", self.random.choice(TYPES))
        return form.format(*arguments)

    def flat(self, form: str, signatures: str, count: int) -> Iterator[str]:
        """Fitting arguments; in every third case, one of them is of any type."""
        for signature, case in itertools.product(signatures.split("|"), range(count)):
            arguments = [self.value(letter) for letter in signature]
            if arguments and case % 3 == 2:
                arguments[self.random.randrange(len(arguments))] = self.value("*")
            yield self.fill(form, arguments)

    def nested(self, depth: int, letter: str) -> str:
        """A form that takes an argument of this kind, which makes a result of the same kind likely."""
        if depth == 0 or self.random.random() < 0.3:
            return self.value(letter)
        kinds = set(FAMILIES.get(letter, letter)) | {letter}
        forms = SYNTAX if self.random.random() < 0.7 else self.forms
        fitting = [(f, s) for f, signatures in forms.items() for s in signatures.split("|") if kinds & set(s[-1:])]
        if not fitting:
            return self.value(letter)
        form, signature = self.random.choice(fitting)
        text = self.fill(form, [self.nested(depth - 1, argument) for argument in signature])
        return f"({text})" if self.random.random() < 0.7 else text

    def questions(self, count: int) -> Iterator[str]:
        yield from (HERE / "questions.txt").read_text().splitlines()
        for form, signatures in self.forms.items():
            yield from self.flat(form, signatures, count)
        for (form, signatures), place in itertools.product(SYNTAX.items(), PLACES):
            letters = signatures.split("|")[0].replace("d", "t")
            operands = [f"({OPERATIONS[letter]})" if letter in OPERATIONS else self.value(letter) for letter in letters]
            yield place.format(f"({self.fill(form, operands)})")
        names = sorted({form.split("(")[0] for form in self.forms if form not in SYNTAX})
        for name, _ in itertools.product(names, range(count)):
            arguments = [self.value(self.random.choice("ccin*")) for _ in range(self.random.randrange(5))]
            yield f"{name}({', '.join(arguments)})"
        for form, signatures in self.aggregates.items():
            for call in self.flat(form, signatures, count // 2):
                yield f"SELECT {call} FROM samples" + self.random.choice(["", " GROUP BY i"])
        for _ in range(count * 150):
            yield self.nested(3, self.random.choice("nncbtda"))
        for _ in range(count * 20):
            yield f"SELECT {self.nested(2, self.random.choice('nncbtda'))} AS x FROM samples"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--count", type=int, default=6, help="cases for each signature")
    arguments = parser.parse_args()
    print("\n".join(dict.fromkeys(Generator(arguments.seed).questions(arguments.count))))


if __name__ == "__main__":
    main()
