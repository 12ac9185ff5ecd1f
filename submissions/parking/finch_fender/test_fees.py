"""Someone else is writing fees.py. Write the tests that will show whether it is right.

`fee(minutes)` gives the price of a stay, in whole dollars:

- A stay of up to 30 minutes is free.
- A longer stay costs $2 for each hour that has begun, counted from the moment of arrival.
- No stay costs more than $12.
- A negative number of minutes raises ValueError.

Your tests must pass on any right fees.py. They earn a share for each wrong one that they catch.
"""

from fees import fee
