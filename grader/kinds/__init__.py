"""The kinds of test. `docs/extending.md` shows how to add one."""
