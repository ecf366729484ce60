"""Sound files, and the features that speech models take."""

from opwright_kernels.audio import features as features
from opwright_kernels.audio import wav as wav
