profiles: [basic, cache]
cgroups:
  select: [root, containers, services]
