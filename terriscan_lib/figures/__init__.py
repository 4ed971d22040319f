"""Plots and maps: for method notebooks, for the report, and as files for a thesis."""
