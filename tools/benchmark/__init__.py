"""Times the installed wheel beside LiteRT: `python -m tools.benchmark --help`."""
