"""Runs the official JSON Schema tests through the SDK's validator, here or in the page."""

from jsonschema import Draft7Validator, Draft202012Validator

from pagehand._contract.schema import validator


def verdicts(draft, groups):
    """For each test, whether the validator agrees with it."""
    kind = {"draft7": Draft7Validator, "draft2020-12": Draft202012Validator}[draft]

    def agrees(schema, test):
        try:
            return validator(schema, kind).is_valid(test["data"]) == test["valid"]
        except Exception:
            return False

    return [agrees(group["schema"], test) for group in groups for test in group["tests"]]
