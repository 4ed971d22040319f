"""Joining the work of two copies of a study.

`lines` chooses the lots that one copy lacks, and `replay` plays each again from what it changed:
`renumbering` gives its records their new numbers, and `cells` merges its cells. `conflicts` asks
and settles the question on a cell that the copies dispute.
"""
