# Each profile is a list of groups. Events whose ratio matters share a group.
basic:
  - [cycles, instructions]
  - [task-clock, context-switches, cpu-migrations, page-faults]
branch:
  - [instructions, branches, branch-misses]
frequency:
  - [cycles, ref-cycles]
