"""What people read and upload: feedback pages, grades.csv, the class report and LMS sheets."""
