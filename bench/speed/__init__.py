"""Times redian and its peers on the same tokens, in one run."""

import os

# Before NumPy loads: a peer gets the threads that it is asked to use, and no more.
os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", MKL_NUM_THREADS="1")
