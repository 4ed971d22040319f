"""What the audit notebooks share with each other, and with the commands that serve them.

Code that only one audit needs is in its notebook, or beside it: see `companions`.
"""
