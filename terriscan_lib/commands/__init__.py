"""One module for each family of commands: its options, its work and what it prints.

`options` shows how a command is declared. `Study` imports every family, and `terriscan status`
must start quickly. So a family imports the engine, the gates, the readers and the geographic stack
inside the functions that use them.
"""
