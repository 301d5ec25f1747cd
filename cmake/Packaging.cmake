# The packages that CPack makes.
