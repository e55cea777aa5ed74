exports_files([
    "elf.py",
    "metadata.py",
    "pack.py",
    "tags.py",
])
