"""The drivers that run a course's own tests. Each is imported only where it is used."""

COLLECT, LIST = "", "*"  # what a case of the pytest driver is given, where that is no test's key
PASSED = '{"state": "passed"}'  # its report of a test about which there is no more to say
PROMPT_FILE = "<test>"
OPERAND, COMPARED, ASSERTED = "<operand>", "<compared>", "<asserted>"  # the hooks of `checks`
# A pattern for what code must name if it needs any of the optional plugins in `pytest_config`.
OPTIONAL_FEATURES = r"cap(sys|fd|teesys|log)|tmp_path|tmpdir|[wW]arn|pytest_plugins|request\b"
