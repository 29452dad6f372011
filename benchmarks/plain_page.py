"""The baseline: the same job as a plain Streamlit page, with scikit-learn and four charts."""

import sys

import pandas as pd
import plotly.graph_objects as go
import streamlit as st
from sklearn import metrics


@st.cache_resource
def load(path):
    frame = pd.read_csv(path)
    truth, scores = frame["y_true"].to_numpy(), frame["y_score"].to_numpy()
    _, fp, fn, tp, thresholds = metrics.confusion_matrix_at_thresholds(truth, scores)
    every = slice(None, None, len(tp) // 2000 + 1)  # no browser could draw every point
    fp, fn, tp, thresholds = fp[every], fn[every], tp[every], thresholds[every]
    areas = metrics.roc_auc_score(truth, scores), metrics.average_precision_score(truth, scores)
    curves = [(fp, tp), (tp, tp / (tp + fp)), (thresholds, fp + fn)]
    return truth, scores, curves, areas


truth, scores, curves, areas = load(sys.argv[1])
threshold = st.slider("Threshold", 0.0, 1.0, 0.5, 0.001)
matrix = metrics.confusion_matrix(truth, scores >= threshold)
st.html(f'<b data-testid="cell-tp">{matrix[1, 1]}</b> AUC {areas[0]:.3f}, AP {areas[1]:.3f}')
traces = [go.Heatmap(z=matrix), *(go.Scatter(x=x, y=y) for x, y in curves)]
for column, trace in zip(st.columns(4), traces, strict=True):
    column.plotly_chart(go.Figure(trace))
