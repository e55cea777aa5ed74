# The build generates this module.
VERSION: str
PLATFORM: str
PAIRS: tuple[str, ...]
INSTRUCTION_SETS: tuple[str, ...]
