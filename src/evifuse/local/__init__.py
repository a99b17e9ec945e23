"""The default model of one table, and the parts that the fusions share with it."""

from evifuse.local._calibrator import FEWEST_TO_CALIBRATE, Calibrator
from evifuse.local._covariance import GaussianImputer
from evifuse.local._held_out import held_out_probabilities, held_out_sample
from evifuse.local._outlier_score import OutlierScore
from evifuse.local._people import repeated_visits, visit_weights, with_people
from evifuse.local._ranges import CODE, FAR, Places, Ranges, evident_codes, without_codes
from evifuse.local._ridge import KernelRidge
from evifuse.local._ridge_bayes import RidgeBayes, sharing_fits
from evifuse.local._scaling import Scaling
from evifuse.local._weighing import combined, evidence, fit_weights, matching_prior

__all__ = [
    "CODE",
    "FAR",
    "FEWEST_TO_CALIBRATE",
    "Calibrator",
    "GaussianImputer",
    "KernelRidge",
    "OutlierScore",
    "Places",
    "Ranges",
    "RidgeBayes",
    "Scaling",
    "combined",
    "evidence",
    "evident_codes",
    "fit_weights",
    "held_out_probabilities",
    "held_out_sample",
    "matching_prior",
    "repeated_visits",
    "sharing_fits",
    "visit_weights",
    "with_people",
    "without_codes",
]
