"""Between cells and the game: what each sheet is, reading it, writing it, making a new one."""
