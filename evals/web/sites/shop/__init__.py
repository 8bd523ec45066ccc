"""A Django project. It runs in an environment of its own, with its data in the home folder."""
