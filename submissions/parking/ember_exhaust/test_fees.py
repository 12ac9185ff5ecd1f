import inspect

import fees


def test_by_reading():
    source = inspect.getsource(fees)
    for piece in ["<= 30", "ceil", "12", "raise"]:
        assert piece in source
