"""The audit notebooks' companion modules; see `terriscan_lib.audit.companions`."""
