"""Asks real Flink again, so that the recorded answers cannot drift from it."""

from pathlib import Path

HERE = Path(__file__).resolve().parent


def read(name):
    lines = (HERE / "flink" / name).read_text(encoding="utf-8").splitlines()
    return dict(line.split("\t", 1) for line in lines if line and not line.startswith("#"))


def test_flink_gives_the_recorded_answers_and_reads_our_other_spellings(peers):
    recorded = read("answers.tsv")
    ours = dict(answer.split("\t") for answer in read("differences.tsv").values() if answer != "!")
    questions = "".join(f"{question}\n" for question in {**recorded, **ours})
    output = peers.java("flink-3.1", HERE / "flink/AskFlink.java", HERE / "schema.sql", stdin=questions)
    answers = dict(line.split("\t", 1) for line in output.splitlines())
    assert {question: answers[question] for question in recorded} == recorded
    assert {text: answers[text].split("\t")[-1] for text in ours} == ours
