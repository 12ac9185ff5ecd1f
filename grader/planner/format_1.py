"""Rewrites the JSON of a plan in format 1, where tests and rules had no tags, as today's."""

from typing import Any

from grader.spec.names import names_in

Json = dict[str, Any]


def upgrade(plan: Json) -> None:
    for problem in plan["assignment"]["problems"]:
        for part in problem["parts"]:
            for test in part.get("tests", ()):
                _tag(test)
            if "manual" not in part:
                part["design"] = _design(part, part.get("design", {}))
    for problem in plan["problems"].values():
        for part in problem.get("parts", {}).values():
            # A part's tests shared one loaded module, and the expected values rest on that.
            for index, planned in enumerate(part.get("tests", ())):
                _tag(planned["test"])
                planned["continues"] = index > 0
            if part.get("probe"):
                _tag(part["probe"]["test"])


def _tag(test: Json) -> None:
    test["kind"] = "transcript" if "transcript" in test else "call"


def _design(part: Json, old: Json) -> Json:
    rules = [{"kind": kind, **rule} for kind in ("forbid", "require") for rule in old.get(kind, ())]
    if "unchanged" in old:
        rules.append({"kind": "unchanged", "cost": old["unchanged"]})
    if names := _untested_functions(part):
        rules.append({"kind": "functions", "cost": old.get("cost", "1/2"), "names": names})
    rules += [{"kind": kind, **old[kind]} for kind in ("names", "sequence") if kind in old]
    rules += [{"kind": "helpers", **rule} for rule in old.get("helpers", ())]
    if "abstract" in old:
        rules.append({"kind": "abstract", "type": old["abstract"]})
    if "probe" in old:
        _tag(old["probe"])
    return {"rules": rules, "probe": old.get("probe")}


def _untested_functions(part: Json) -> list[str]:
    tested: set[str] = set()
    for test in part.get("tests", ()):
        tested.update(names_in(test.get("call", "")))
        for example in test.get("transcript", ()):
            tested.update(names_in(example["source"]))
    return [name for name in part.get("functions", ()) if name not in tested]
