"""The command line: `python -m tensorflow_lite`."""
