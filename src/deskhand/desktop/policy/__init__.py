"""What no tool may reach or show: blocked apps and passwords."""
