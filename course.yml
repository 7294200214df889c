format: 1
id: bughunt
title: Surrogate losses, and the bugs that accuracy hides

# Due dates are read in this zone, and so are LMS times that name none.
timezone: UTC
# How many of each exercise's three hints a class gets. An assignment may set its own.
hints: 3
limits:
  cpu_seconds: 5
  memory_mb: 1024
# Applies to assignments that have a `due`, such as `due: 2027-02-01 23:59`.
late:
  grace_minutes: 0
  percent_per_day: 10

# An exercise is worth 2 points and a written question 0, unless `points` says otherwise.
assignments:
  - id: 01-lecture
    points:
      logistic-labels: 2
      hinge-margin: 2
      decorative-cost: 2
      marginal-points: 2
      upper-bound: 2
  - id: 02-margins
  - id: 03-logistic
  - id: 04-hinge
  - id: 05-training
  - id: 06-calibration
  - id: 07-ranking
