"""The default model of one table, and the parts that the fusions share with it."""

from evifuse.local._covariance import GapFiller
from evifuse.local._held_out import held_out_probabilities, held_out_sample
from evifuse.local._ridge import KernelRidge
from evifuse.local._ridge_bayes import RidgeBayes
from evifuse.local._scaling import Scaling
from evifuse.local._strangeness import Strangeness
from evifuse.local._weighing import combined, evidence, fit_weights

__all__ = [
    "GapFiller",
    "KernelRidge",
    "RidgeBayes",
    "Scaling",
    "Strangeness",
    "combined",
    "evidence",
    "fit_weights",
    "held_out_probabilities",
    "held_out_sample",
]
