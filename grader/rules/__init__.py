"""The design rules. `docs/extending.md` shows how to add one."""
