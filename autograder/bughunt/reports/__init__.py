"""What is derived from the records: feedback, the class report and LMS sheets."""
