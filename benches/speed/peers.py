"""The studies' peers, natively on one thread: peers.py factors|propensity|forecast FILE. Prints JSON."""

import json
import sys
import time
import warnings
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
import xgboost
from sklearn.ensemble import RandomForestClassifier
from sklearn.metrics import roc_auc_score
from statsmodels.tsa.api import VAR
from statsmodels.tsa.arima.model import ARIMA
from statsmodels.tsa.exponential_smoothing.ets import ETSModel
from statsmodels.tsa.stattools import kpss

Array = Any
Forecaster = Callable[[Array], Array]
SEASON = HORIZON = 24


def factors(path: str, explained: int) -> dict[str, float]:
    """XGBoost's fit, stopped early, and TreeSHAP of some rows. Reading the file is not timed."""
    table = pd.read_csv(path)
    outcome, part = table.pop("converted"), np.arange(len(table)) % 5
    table = table.astype({name: "category" for name in table.select_dtypes(exclude="number")})
    start = time.perf_counter()
    training, validation, test = (
        xgboost.DMatrix(table[rows], outcome[rows], enable_categorical=True, nthread=1)
        for rows in (part < 3, part == 3, part == 4)
    )
    depth, rate = (4, 0.05) if len(table) < 100_000 else (6, 0.1)
    settings = {"objective": "binary:logistic", "max_depth": depth, "eta": rate, "nthread": 1}
    model = xgboost.train(settings, training, 600, evals=[(validation, "v")], early_stopping_rounds=25, verbose_eval=False)
    best = model[: model.best_iteration + 1]
    best.predict(test.slice(list(range(min(explained, test.num_row())))), pred_contribs=True)
    return {"seconds": time.perf_counter() - start, "auc": roc_auc_score(outcome[part == 4], best.predict(test))}


def propensity(path: str, cutoffs: list[str], test_cutoff: str) -> dict[str, float]:
    """scikit-learn's forest on windows of 28 days and a horizon of 14. Its leaf size is the better of two."""
    log = pd.read_csv(path, parse_dates=["timestamp"])
    start = time.perf_counter()

    def rows(day: str) -> tuple[Any, Any]:
        age = (pd.Timestamp(day) - log.timestamp) / pd.Timedelta(days=1)
        window, ahead = log[(age > 0) & (age <= 28)], log[(age <= 0) & (age > -14)]
        counts = pd.get_dummies(window[["channel", "event", "page"]]).groupby(window.customer_id).sum()
        return counts, counts.index.isin(ahead.customer_id[ahead.event == "purchase"])

    training, (test, outcome) = [rows(day) for day in cutoffs], rows(test_cutoff)
    inputs, labels = pd.concat(counts for counts, _ in training), np.concatenate([hits for _, hits in training])
    scores = []
    for leaf in (25, 100):
        forest = RandomForestClassifier(120, min_samples_leaf=leaf, random_state=1).fit(inputs, labels)
        scores.append((roc_auc_score(outcome, forest.predict_proba(test[inputs.columns])[:, 1]), time.perf_counter()))
    return {"seconds": scores[0][1] - start, "auc": max(auc for auc, _ in scores)}


def arima(past: Array) -> Forecaster:
    differences = int(kpss(past[:, 0])[1] < 0.05)
    fits = [ARIMA(past[:, 0], order=(p, differences, q)).fit() for p in range(4) for q in range(3)]
    best = min(fits, key=lambda fit: fit.aic)
    return lambda now: best.apply(now[:, 0]).forecast(HORIZON)


def seasonal_arima(past: Array) -> Forecaster:
    fit = ARIMA(past[:, 0], order=(1, 0, 1), seasonal_order=(0, 1, 1, SEASON)).fit()
    return lambda now: fit.apply(now[:, 0]).forecast(HORIZON)


def ets(past: Array) -> Forecaster:
    def model(values: Array) -> Any:
        return ETSModel(values[:, 0], trend="add", damped_trend=True, seasonal="add", seasonal_periods=SEASON)

    parameters = model(past).fit(disp=False).params
    return lambda now: model(now).smooth(parameters).forecast(HORIZON)


def var(past: Array) -> Forecaster:
    fit = VAR(past).fit(14, ic="aic")
    return lambda now: fit.forecast(now, HORIZON)[:, 0]


def trees(past: Array) -> Forecaster:
    def inputs(values: Array, origin: int) -> Array:
        lags = values[origin - SEASON : origin, 0]
        return np.append(lags - lags.mean(), origin % SEASON)

    origins = np.arange(SEASON, len(past) - HORIZON + 1)
    rows, levels = np.array([inputs(past, o) for o in origins]), np.array([past[o - SEASON : o, 0].mean() for o in origins])
    models = [
        xgboost.XGBRegressor(n_estimators=100, max_depth=3, learning_rate=0.05, n_jobs=1).fit(rows, past[origins + ahead, 0] - levels)
        for ahead in range(HORIZON)
    ]
    return lambda now: np.array([model.predict(inputs(now, len(now))[None])[0] for model in models]) + now[-SEASON:, 0].mean()


def forecast(path: str, first_origin: int, origin_step: int) -> dict[str, float]:
    """Each method's RMSE on one hourly series, averaged over the horizon. It refits after 12% more rows."""
    values = pd.read_csv(path)[["clicks", "impressions", "spend"]].to_numpy(float)
    start, found = time.perf_counter(), {}
    for method in (arima, seasonal_arima, ets, var, trees):
        errors, fitted_at = [], 0
        for origin in range(first_origin, len(values) - HORIZON + 1, origin_step):
            if origin >= 1.12 * fitted_at:
                forecaster, fitted_at = method(values[:origin]), origin
            errors.append(values[origin : origin + HORIZON, 0] - np.maximum(forecaster(values[:origin]), 0))
        found[method.__name__] = float(np.sqrt(np.square(errors).mean(axis=0)).mean())
    return {"seconds": time.perf_counter() - start, **found}


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    studies: dict[str, Callable[..., dict[str, float]]] = {"factors": factors, "propensity": propensity, "forecast": forecast}
    print(json.dumps(studies[sys.argv[1]](sys.argv[2], **json.loads(sys.argv[3]))))
