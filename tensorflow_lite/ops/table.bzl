"""Every op that a build can select. Each group's table is in its own folder."""

OPS = []
