"""scikit-learn estimators on top of `krimp.compress`."""

from krimp.estimators.classifier import KrimpClassifier
from krimp.estimators.imputer import KrimpImputer
from krimp.estimators.outliers import KrimpOutliers
from krimp.estimators.segments import KrimpSegments
from krimp.estimators.transformers import Krimp, Slim

__all__ = ["Krimp", "KrimpClassifier", "KrimpImputer", "KrimpOutliers", "KrimpSegments", "Slim"]
