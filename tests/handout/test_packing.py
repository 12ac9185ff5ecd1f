import shutil
import zipfile

from grader.handout.find import PLAN_PATH


def test_it_packs_the_work_and_no_clutter(workplace, cli, monkeypatch):
    own = ["helpers.py", "data/table.csv", "page.html"]
    clutter = ["env/pyvenv.cfg", "env/lib/a.py", "__pycache__/a.pyc", ".DS_Store", ".env"]
    for name in [*own, *clutter, "old.zip", "work.py~"]:
        (workplace / name).parent.mkdir(parents=True, exist_ok=True)
        (workplace / name).write_bytes(b"# mine")
    cli("check", "--html", "r.html", "--json", "r.json", "--junit", "r.xml")
    monkeypatch.chdir("data")
    run = cli("pack")
    assert run.exit_code == 0
    assert "Left out: old.zip (an archive), r.html (a report)" in run.output
    assert run.output.endswith(f"Hand in {workplace / 'Übung.zip'}\n")
    with zipfile.ZipFile(workplace / "Übung.zip") as archive:
        assert set(archive.namelist()) == {*own, "work.py", "wörter.txt", PLAN_PATH}


def test_the_download_is_kept_and_an_earlier_pack_is_replaced(workplace, made, cli):
    shutil.copy(made[1], workplace)
    assert "is now called Übung-earlier.zip" in cli("pack").output
    assert "is now called" not in cli("pack").output
    assert {path.name for path in workplace.glob("*.zip")} == {"Übung.zip", "Übung-earlier.zip"}
    assert (workplace / "Übung-earlier.zip").read_bytes() == made[1].read_bytes()


def test_the_zip_itself_is_checked_and_is_made_even_if_it_fails(workplace, cli):
    cli("pack")
    (workplace / "work.py").unlink()
    run = cli("pack", "--out", "late.zip")
    assert (run.exit_code, "`work.py` was not found" in run.output) == (1, True)
    assert (workplace / "late.zip").exists()


def test_a_blank_answer_is_pointed_out_before_handing_in(workplace, solution, cli):
    (workplace / "work.py").write_text(solution.replace("# own_answer", ""), encoding="utf-8")
    output = cli("pack").output
    assert "No written answer was found" in output
    assert "Fix what you can and pack again" in output


def test_it_never_writes_over_the_work(workplace, solution, cli):
    assert cli("pack", "--out", "work.py").exit_code == 2
    assert (workplace / "work.py").read_text(encoding="utf-8") == solution
