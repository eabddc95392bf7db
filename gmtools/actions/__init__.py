"""The verbs. Buttons and commands call these same functions, which are the Python API."""
