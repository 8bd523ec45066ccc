"""What runs in the link's own process, on a Python that has `uno` and may lack Deskhand.

So these modules import only each other, relatively, and the standard library of Python 3.10.
"""
