"""A course on disk: course.yml, exercise files and what is built from them."""
