"""Until its callers use `Sampling`."""

from cutline.inference.results import Band as Band
