"""Most tables here are 80 caught, 20 missed, 30 false alarms and 870 right passes."""

import random

import numpy as np
import pandas as pd
import pytest

from cutline import Doubt, InputError
from cutline.reading.slides.matrix import read_counts, read_prices, read_sizes

COUNTS = [[80, 20], [30, 870]]
CARET = """Confusion Matrix and Statistics

          Reference
Prediction spam ham
      spam   80  30
      ham    20 870

               Accuracy : 0.95
                 95% CI : (0.9346, 0.9627)
    No Information Rate : 0.9
       'Positive' Class : spam
"""
SPAM = [
    CARET,
    "Count of id\tTruth\t\nmodel\tspam\tham\nspam\t80\t30\nham\t20\t870",
    "\tActual spam\tActual ham\nPredicted spam\t80\t30\nPredicted ham\t20\t870",
    "Pred ham Pred spam\nTrue spam 20 80\nTrue ham 870 30",
    "spam (true)  ham (true)\nspam (pred) 80 30\nham (pred) 20 870",
    ",true_ham,true_spam\npred_spam,30,80\npred_ham,870,20",
    "Predicted \\ Actual spam ham\nspam 80 30\nham 20 870",
    "Predicted/Observed;spam;ham\nspam;80;30\nham;20;870",
    "| Actual → / Predicted ↓ | spam | ham |\n|:-|-:|-:|\n|**spam**|80|30|\n|ham|20|870|",
    "Rows: predicted, columns: actual\nspam 80 30\nham 20 870",
    "spam 80 30\nham 20 870\n\nTruth in the columns",
    "\t\tActual\t\n\t\tspam\tham\nPredicted\tspam\t80\t30\n\tham\t20\t870",
    "   spam ham\n   spam 80 30\nPredicted\n   ham 20 870",
    "Predicted spam 80 30\n          ham 20 870",
    "##       y\n## y_pred spam ham\n##   spam   80  30\n##   ham    20 870",
    "Actual,spam,ham\nspam,80,20\nham,30,870",
    "spam 80 30\nham 20 870\nspam ham\nTrue label",
    "Row Labels\tspam\tham\tGrand Total\nspam\t80\t20\t100\nham\t30\t870\t900\n"
    "Grand Total\t110\t890\t1,000",
    "spam ham Grand Total\nspam 80 20 100\nham 30 870 900\nGrand Total 110 890 1000",
    "spam 80 20 100\nham 30 870 900\n110 890 1000",
    "spam 80 20 100\nham 30 870 900",
    "spam 80 20\nham 30 870\nTogether 110 890",
    "Prediction spam ham\nReference\nspam 80 20 100\nham 30 870 900",
    "\tTotal\tspam\tham\nTotal\t1000\t110\t890\nspam\t100\t80\t20\nham\t900\t30\t870",
    "     spam ham class.error\nspam 80 20 0.2\nham 30 870 0.0333",
    "spam 80 (80%) 20 (20%)\nham 30 (3.3%) 870 (96.7%)",
    "spam\t80% (n=80)\t20% (n=20)\nham\t3.3 % (30)\t96.7 % (870)",
    "Model 2, on the test set\nspam 80 20\nham 30 870\nAccuracy: 95%",
    "spam,80,20,\r\nham,30,870,\r\n",
]
OTHERS = {
    "TP 80 FN 20 FP 30 TN 870": ["positive", "negative"],
    "tn=870, fp=30, fn=20, tp=80": ["positive", "negative"],
    "80 TP, 30 FP, 20 FN, 870 TN": ["positive", "negative"],
    "TN,FP,FN,TP\n870,30,20,80": ["positive", "negative"],
    "\tPred 0\tPred 1\nActual 0\tTN = 870\tFP = 30\nActual 1\tFN = 20\tTP = 80": [
        "positive",
        "negative",
    ],
    "True positives (TP): 80\nFalse positives: 30\nFalse negatives: 20\nTrue negatives: 870": [
        "positive",
        "negative",
    ],
    "80 20 100\n30 870 900\n110 890 1000": None,
    "[[ 80.  20.]\n [ 30.\n  870.]]": None,
    "[[8.0e+01 2.0e+01]\n [3.0e+01 8.7e+02]]": None,
    "     [,1] [,2]\n[1,]   80   20\n[2,]   30  870": None,
    "mug glass\n80 20\n30 870": ["mug", "glass"],
    "Actual a  Actual b\n80 30\n20 870": ["a", "b"],
    "class 1 80 20\nclass 0 30 870": ["class 1", "class 0"],
    "Predicted\nTest - Test +\nDisease + 20 80\nDisease - 870 30": ["Disease +", "Disease -"],
    "  0 1\nyes 20 80\nno 870 30": ["yes", "no"],
    "not spam spam\nspam 20 80\nnot spam 870 30": ["spam", "not spam"],
    "Predicted False True\nTrue\nTrue 20 80\nFalse 870 30": ["True", "False"],
    "true crime 80 20\nromance 30 870": ["true crime", "romance"],
    "n=1000\tPredicted: NO\tPredicted: YES\nActual: Yes\t20\t80\nActual: No\t870\t30": [
        "Yes",
        "No",
    ],
}


@pytest.mark.parametrize(("text", "names"), (dict.fromkeys(SPAM, ("spam", "ham")) | OTHERS).items())
def test_a_slide_is_read(text, names):
    found = read_counts(text)
    assert (found.numbers.tolist(), found.names) == (COUNTS, names and list(names))


@pytest.mark.parametrize(
    ("text", "counts"),
    [
        ("a\t8\t\nb\t-\t5", [[8, 0], [0, 5]]),
        (
            "     a    b    c\na   80         3\nb        70\nc    1    2   60",
            [[80, 0, 3], [0, 70, 0], [1, 2, 60]],
        ),
        ("\t2\n5\t5", [[0, 2], [5, 5]]),
        ("|   | a | b |\n| a |   | 2 |\n| b | 5 | — |", [[0, 2], [5, 0]]),
        ("5 1 2\n1 7 0\n2 0 9", [[5, 1, 2], [1, 7, 0], [2, 0, 9]]),
        ("a 1 2 3\nb 2 1 3\nc 1 1 9", [[1, 2, 3], [2, 1, 3], [1, 1, 9]]),
        ("  ALL AML CML\nALL 5 1 0\nAML 1 5 0\nCML 0 0 5", [[5, 1, 0], [1, 5, 0], [0, 0, 5]]),
        ("sales 5 1 0\nerror 1 5 0\nsupport 0 0 5", [[5, 1, 0], [1, 5, 0], [0, 0, 5]]),
        ("   pred\ny   a c\n  a 5 1\n  b 2 2\n  c 0 7", [[5, 0, 1], [2, 0, 2], [0, 0, 7]]),
        ("   obs\npred a b c\n  a 5 2 0\n  c 1 2 7", [[5, 1, 0], [0, 7, 0], [2, 2, 0]]),
        ("8.5 2\n5 5.25", [[8.5, 2], [5, 5.25]]),
        ("1.000 20\n30 870", [[1000, 20], [30, 870]]),
    ],
)
def test_blanks_and_lookalikes(text, counts):
    assert read_counts(text).numbers.tolist() == counts


@pytest.mark.parametrize(
    ("text", "setting"),
    [
        ("Predicted spam ham\nspam 80 20\nham 30 870", "truth_axis"),
        ("Predicted vs actual\nspam 80 20\nham 30 870", "truth_axis"),
        ("\tActual a\tActual b\nExpected a\t8\t2\nExpected b\t5\t5", "truth_axis"),
        ("Disease + Disease -\nTest + 80 30\nTest - 20 870", "truth_axis"),
        ("a 80% 3%\nb 20% 97%", "truth_axis"),
        ("spam 80% 20%\nham 3% 97%", "class_sizes"),
        ("1.000 0.000\n0.030 0.970", "class_sizes"),
        ("1.000 0\n0 1.000", "class_sizes"),
        ("In %\n\na 80 20\nb 3 97", "class_sizes"),
        ("cat 10 5 15\ndog 5 10 15\nfox 15 15 30", "class_sizes"),
        ("1 0 1\n0 1 1\n1 1 2", "class_sizes"),
    ],
)
def test_what_is_ambiguous_is_asked(text, setting):
    with pytest.raises(Doubt) as raised:
        read_counts(text)
    assert raised.value.setting == setting


@pytest.mark.parametrize(
    "text",
    [
        "healthy ill\nsick 20 80\nwell 870 30",
        "\tcat\tdog\tfox\ncat\t1\t2\t3\ndog\t4\t5\t6\nwolf\t7\t8\t1",
        "a b Total\na 80 20 100\nb 30 870 901\nTotal 110 890 1000",
        "a 1 2\nb 3 4\nc 5",
        "a 1 2 9\nb 3 4",
        "precision recall f1\na 91.5 80 85.4\nb 70 60 64.6\nc 50 50 50",
        "8 2\n5 5\nand\n\n1 2\n3 4",
        "TP 80 FN 20 FP 30",
        "TP 80 FN 20 FP 30 TN 12 870",
        "a 80 20%\nb 30 870",
        "0.5 0.1\n0.3 0.9",
        "8 inf\n5 5",
        "8 -2\n5 5",
    ],
)
def test_what_cannot_be_right_is_refused(text):
    with pytest.raises(InputError):
        read_counts(text, sizes=[10, 10])


@pytest.mark.parametrize(
    ("text", "counts"),
    [
        ("spam 80% 20%\nham 3.3% 96.7%", COUNTS),
        ("spam 80,0% 20,0% 100%\nham 3,3% 96,7% 100%", COUNTS),
        ("8% 2%\n3% 87%", COUNTS),
        ("Actual a Actual b\nPred a 0.8 0.033\nPred b 0.2 0.967", COUNTS),
        ("1.000 0.000\n0.030 0.970", [[100, 0], [27, 873]]),
        ("1,000;0,000\n0,030;0,970", [[100, 0], [27, 873]]),
    ],
)
def test_shares_and_sizes_give_counts(text, counts):
    assert read_counts(text, sizes=[100, 900]).numbers.tolist() == counts


def test_a_table_wider_than_the_limit_is_refused():
    with pytest.raises(InputError, match="1,000 classes"):
        read_counts(("1," * 15_000 + "\n") * 2)


def test_the_number_of_sizes_tells_a_class_from_totals():
    text = "cat 10 5 15\ndog 5 10 15\nfox 15 15 30"
    assert read_counts(text, sizes=[30, 30, 60]).names == ["cat", "dog", "fox"]
    assert read_counts(text, sizes=[15, 15]).names == ["cat", "dog"]


@pytest.mark.parametrize(
    "text", ["inf 0", "nan 1", "-1 5", "0 0", "a b", "1e400 1", "10% 90%", "|"]
)
def test_bad_sizes_are_refused(text):
    with pytest.raises(InputError, match="class sizes"):
        read_sizes(text)


def test_a_given_axis_overrules_the_words_and_says_so():
    assert '"Reference" names the columns' in read_counts(CARET).notes[0]
    found = read_counts(CARET, "rows")
    assert (found.numbers.T.tolist(), "although" in found.notes[0]) == (COUNTS, True)
    assert read_counts(CARET, "columns").numbers.tolist() == COUNTS


def test_prices_are_neither_shares_nor_totals():
    assert read_prices("0 1.000\n0.5 0.5").numbers.tolist() == [[0, 1], [0.5, 0.5]]
    assert read_prices("0 5 5\n5 0 5\n5 5 10").numbers.shape == (3, 3)
    turned = read_prices("Predicted \\ Actual\ta\tb\na\t-\t$1,200\nb\t-3\t")
    assert turned.numbers.tolist() == [[0, -3], [1200, 0]]


@pytest.mark.parametrize("margins", [False, True])
@pytest.mark.parametrize("classes", [[0, 1, 2], ["a", "b c", "d"], [False, True], [-1, 1]])
@pytest.mark.parametrize("turned", [False, True])
def test_a_crosstab_as_pandas_prints_it(classes, margins, turned):
    rng = np.random.default_rng(0)
    sides = [pd.Series(rng.choice(classes, 200), name=name) for name in ("y_true", "y_pred")]
    table = pd.crosstab(*sides[:: -1 if turned else 1], margins=margins)
    assert read_counts(str(table)).numbers.tolist() == pd.crosstab(*sides).to_numpy().tolist()


NAMES = [
    ["cat", "dog", "fox", "owl"],
    ["0", "1", "2", "3"],
    ["1", "2", "5", "10"],
    ["not spam", "spam", "junk mail", "other"],
    ["Class 1", "Class 2", "Class 3", "Class 4"],
    ["True", "False", "Unknown", "None"],
    ["<=50K", ">50K", "A+", "A-"],
]
WORDS = ["Actual", "True", "Reference", "Observed", "y_true"], ["Predicted", "Prediction", "Pred"]


def invented(pick):
    """A table's text, and its count for each true and predicted class."""
    names = pick.sample(pick.choice(NAMES), pick.randint(2, 4))
    most = pick.choice([3, 40, 5000])
    counts = {(t, p): pick.randint(0, most) + (t == p) for t in names for p in names}
    style = pick.choice(["none", "labels", "corner", "r", "pandas", "caption", "spanning"])
    turned = style != "none" and pick.random() < 0.5
    down, across = [pick.choice(words) for words in WORDS][:: -1 if turned else 1]
    heads = pick.sample(names, len(names))
    body = [[counts[(c, r) if turned else (r, c)] for c in heads] for r in names]
    form = pick.choice(["{} {}", "{}: {}", "{}_{}", "{1} ({0})"]) if style == "labels" else "{1}"
    leads, heads = [form.format(down, n) for n in names], [form.format(across, n) for n in heads]
    total = pick.choice(["Total", "All", "Grand Total", "Sum", ""])
    if pick.random() < 0.4:
        body, heads = [[*row, sum(row)] for row in body], [*heads, total]
    if pick.random() < 0.4:
        body, leads = [*body, list(map(sum, zip(*body, strict=True)))], [*leads, total]
    separator = pick.choice([" ", "   ", "\t", ",", ";", " | "])
    zero = pick.choice(["0", "-", "" if separator.strip(" ") else "0"])
    cell = pick.choice(["{}", "{} (12%)", "{}" if separator == "," else "{:,}"])
    corner = {"corner": f"{down} \\ {across}", "r": down, "pandas": across}.get(style, "")
    rows = [[corner, *heads]]
    for lead, row in zip(leads, body, strict=True):
        rows.append([lead, *(cell.format(n) if n else zero for n in row)])
    if style == "spanning":
        rows = [[down if at == 1 else "", *row] for at, row in enumerate(rows)]
    if style in ("r", "spanning"):
        rows.insert(0, ["", across])
    if style == "pandas":
        rows.insert(1, [down])
    lines = [separator.join(row) for row in rows]
    lines = [f"| {line} |" for line in lines] if "|" in separator else lines
    above = {"caption": [f"Rows: {down}, columns: {across}"]}.get(style, [])
    title = pick.choice([[], ["Confusion matrix"], ["Results of model 2", ""]])
    return "\n".join([*title, *above, *lines]), counts


def test_an_invented_slide_is_read_rightly_or_refused():
    pick, refused = random.Random(0), 0
    for _ in range(300):
        text, counts = invented(pick)
        try:
            numbers, names, *_ = read_counts(text)
        except InputError:
            refused += 1
            continue
        found = {(t, p): numbers[i, j] for i, t in enumerate(names) for j, p in enumerate(names)}
        assert found == counts, text
    assert refused < 5
