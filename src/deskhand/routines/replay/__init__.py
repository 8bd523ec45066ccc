"""Running a routine's steps, within the desktop process."""
