"""What is kept: result files and nbgrader's gradebook."""
