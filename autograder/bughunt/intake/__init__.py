"""Folders, archives and LMS downloads in; submissions out."""
