"""Follows the docs as an author would: writes their files, and runs their commands."""

import re
import shlex

BLOCK = re.compile(r"^```(\w+)\n(.*?)^```$", re.MULTILINE | re.DOTALL)


def write_example(folder, text):
    """An example starts with the name of its file."""
    path = folder / text.partition("\n")[0].removeprefix("# ")
    path.parent.mkdir(parents=True, exist_ok=True)
    if path.suffix == ".ipynb":  # JSON has no comments
        text = text.partition("\n")[2]
    path.write_text(text, encoding="utf-8")


def test_the_guide_leads_to_a_verified_assignment(repository, tmp_path, run_grader):
    guide = (repository / "docs/writing-specs.md").read_text(encoding="utf-8")
    folder, codes = tmp_path, []
    for language, text in BLOCK.findall(guide):
        if language != "console":
            write_example(folder, text)
            continue
        for step in text.split("$ ")[1:]:
            command, _, shown = step.partition("\n")
            program, *arguments = shlex.split(command)
            if program == "cd":
                folder /= arguments[0]
                continue
            run = run_grader(*arguments, cwd=folder)
            codes.append(run.returncode)
            for passage in shown.split("...\n"):
                assert passage in run.stdout, run.stdout + run.stderr
    assert codes == [0, 1, 0]


def test_the_readmes_spec_verifies(repository, tmp_path, run_grader):
    blocks = dict(BLOCK.findall((repository / "README.md").read_text(encoding="utf-8")))
    for text in (blocks["yaml"], blocks["python"]):
        write_example(tmp_path, text)
    write_example(tmp_path, "# specs/hw2/assignment.yaml\ntitle: T\nproblems: [stats.yaml]")
    run = run_grader("verify", "--strict", cwd=tmp_path)
    assert run.returncode == 0, run.stdout + run.stderr
