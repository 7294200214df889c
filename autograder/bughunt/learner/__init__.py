"""check, hint and progress: the only engine code that a released notebook carries.

These modules are copied into notebooks under another package name. So they import each other
relatively, and need nothing beyond the standard library and NumPy.
"""
