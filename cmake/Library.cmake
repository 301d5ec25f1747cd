# The public library.
