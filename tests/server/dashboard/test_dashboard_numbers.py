import json

from support.history import call, conversation, write

DATABASES = ["sqlite", "postgresql"]
ARGUMENTS = {"id": 1234567890123456789, "long": 10**30 + 1, "sum": 0.1 + 0.2, "mole": 6.022e23}


def test_numbers_are_stored_shown_and_exported_exactly(operator, database):
    [id] = write(database, conversation("Pay", [call("pay", arguments=ARGUMENTS)]))
    shown = [value.text for value in operator.page(f"conversations/{id}").select(".call dd")]
    assert shown == [repr(number) for number in ARGUMENTS.values()]
    assert json.dumps(ARGUMENTS) in operator.get("export.jsonl").text
    assert json.dumps(ARGUMENTS).replace('"', '""') in operator.get("export.csv").text
