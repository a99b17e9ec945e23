import matplotlib as mpl
import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from scipy import stats
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss
from sklearn.svm import SVC

from evifuse.credal import CredalFusion
from evifuse.datasets import add_dataset, load_dataset
from evifuse.dispersed import DispersedClassifier
from evifuse.errors import InputError, MethodError
from evifuse.evaluation import Result, benchmark, few_labels
from evifuse.evaluation.label_rivals import CLASSIFIERS, FUSED
from evifuse.evaluation.measures import measures
from evifuse.evaluation.methods import Method
from evifuse.evaluation.repetitions import LabelsRepetition, TablesRepetition
from evifuse.evaluation.table_rivals import TABLE_RIVALS, VOTE

RNG, PATIENT = np.random.default_rng(0), np.repeat(np.arange(60), 5)
Y = RNG.choice([7, 30], 120, p=[0.7, 0.3])
CLINIC = pd.DataFrame(
    RNG.normal(2.0 * (Y[:, None] == 7), size=(120, 4)), columns=[0, "b", "c", "d"]
)
CLINIC = CLINIC.assign(smokes=RNG.random(120) < 0.5, dx=Y)
VISITS = pd.DataFrame(RNG.normal(size=(60, 5))[PATIENT] + RNG.normal(0, 0.01, (300, 5)))
VISITS = VISITS.assign(patient_id=PATIENT, dx=RNG.choice(["a", "b"], 60)[PATIENT])


def on_clinic(methods, **options):
    return benchmark({"clinic": CLINIC}, methods, **{"target": "dx", "layouts": "skewed"} | options)


class Shares:
    """No scikit-learn estimator. It answers with the class shares of what it last saw."""

    def fit_tables(self, tables, target):
        return self.learn(pd.concat(tables)[target])

    def learn(self, y):
        self.classes_, counts = np.unique(y, return_counts=True)
        self.shares = counts / counts.sum()
        return self

    def predict_proba(self, X):
        return np.tile(self.shares, (len(X), 1))


def test_an_object_is_run_as_itself_on_the_users_labels_names_and_types():
    class Checking(Shares):
        def fit_tables(self, tables, target):
            assert target == "dx"
            for table in tables.values():
                assert table.equals(CLINIC.loc[table.index])
            return super().fit_tables(tables, target)

    mine = Checking()
    assert on_clinic({"mine": mine}).scores["error"].tolist() == pytest.approx(
        [np.mean(Y == 30)] * 3, abs=0.02
    )
    assert not vars(mine)


def test_a_subclasss_predict_decides():
    class Gloomy(DispersedClassifier):
        def predict(self, X):
            return np.full(len(X), 30)

    scores = on_clinic({"gloomy": Gloomy(), "plain": "default", "product": "product"}).cases()
    assert scores["gloomy"].min() > 0.6 > 0.2 > scores["plain"].max()
    assert scores["plain"].equals(scores["product"])


def test_closures_reach_the_workers_and_are_never_mistaken_for_each_other():
    def signed(sign):
        return lambda profiles: sign * np.nanmean(profiles, axis=1)

    right, wrong = (on_clinic({"rule": signed(s)}, jobs=2).cases()["rule"] for s in (1, -1))
    assert (right + wrong).tolist() == pytest.approx([1] * 3)
    assert right.equals(on_clinic({"rule": "sum"}, jobs=1).cases()["rule"])


def test_a_classifier_of_profiles_runs_where_the_tables_have_the_same_rows():
    result = on_clinic({"stacked": LogisticRegression(), "sum": "sum"}, layouts=["apart", "paper"])
    assert (result.headline, list(result.cases("apart"))) == ("paper", ["sum"])
    assert result.cases()["stacked"].mean() < np.mean(Y == 30) + 0.02
    with pytest.raises(InputError, match="span the tables"):
        on_clinic(["network"])


def broken_rule(profiles):
    return {}["the missing key"]


def answering(said):
    return type("Answering", (Shares,), {"predict_proba": lambda self, X: said(len(X))})()


@pytest.mark.parametrize(
    ("method", "message"),
    [
        (broken_rule, "KeyError.*Traceback.*in broken_rule"),
        (lambda profiles: profiles, "returned the shape"),
        (answering(lambda n: 1 / 0), "ZeroDivisionError.*Traceback.*in <lambda>"),
        (answering(lambda n: np.ones((n, 1))), "returned the shape"),
        (answering(lambda n: None), "returned the shape"),
        (answering(lambda n: np.ones((n, 2))), "add up to 1"),
        (answering(lambda n: np.full((n, 2), np.nan)), "add up to 1"),
        (type("Mute", (), {"fit_tables": lambda self, tables, target: self})(), "no probabilities"),
    ],
)
def test_a_failure_names_the_method_and_the_data(method, message):
    with pytest.raises(MethodError, match=f"(?s)'mine' failed on the data set 'clinic'.*{message}"):
        on_clinic({"sum": "sum", "mine": method})


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"target": None}, "clinic: name its class column"),
        ({"target": "d"}, "continuous"),
        ({"layouts": ["skew"]}, "did you mean 'skewed'"),
        ({"site": "ward"}, "unknown site column 'ward'"),
        ({"repeats": 0}, "repeats is a whole number"),
    ],
)
def test_bad_options_are_named(options, message):
    with pytest.raises(InputError, match=message):
        on_clinic(["sum"], **options)


@pytest.mark.parametrize("frame", [VISITS, VISITS.set_index("patient_id")], ids=["column", "index"])
def test_a_patients_visits_stay_on_one_side(frame):
    add_dataset(frame, "dx", name="added")
    given = {"datasets": {"frame": frame, "added": "added"}, "target": "dx"}
    tables, labels = (
        benchmark(methods=["sum"], **given),
        few_labels(methods=["extra trees"], **given),
    )
    assert min(tables.cases().min().item(), labels.cases().min().item()) > 0.35
    assert load_dataset("added").X.shape == (300, 5)


def test_each_site_is_tested_on_its_own_rows_after_adapting():
    class Adapting(Shares):
        def adapt(self, table, target):
            assert list(table) == ["x", "dx"]
            return self.learn(table[target])

    ward = np.repeat(np.arange(12), 10)  # so many that the column looks like an identifier
    rows = pd.DataFrame({"ward_id": ward, "x": RNG.random(120), "dx": ward < 4})
    result = benchmark(rows, {"joint": Shares(), "own": Adapting()}, target="dx", site="ward_id")
    assert result.cases().mean().tolist() == pytest.approx([1 / 3, 0])
    assert set(result.site_scores["objects"]) == {3}
    assert result.site_scores.query("method == 'joint'").groupby("site")["error"].mean().sum() == 4


def test_few_labels_gives_the_unlabelled_rows_to_whoever_takes_them():
    class Counting:
        def fit(self, X, y, X_unlabelled):
            assert (len(X), len(X_unlabelled), set(y)) == (24, 96, {7, 30})
            assert list(X) == list(CLINIC)[:-1]

        def predict(self, X):
            return np.full(len(X), 7)

    methods = {"mine": Counting(), "svm": SVC(), "ours": "credal"}
    result = few_labels(CLINIC, methods, target="dx", labelled=0.2, corruption=["none", "missing"])
    assert list(result.settings) == ["clean", "missing cells"]
    assert result.cases(measure="log_loss").notna().all().tolist() == [False, False, True]
    assert result.cases()["ours"].max() < result.cases()["mine"].min()


def test_the_measures_are_scikit_learns():
    said, truth = RNG.dirichlet(np.ones(3), 50), RNG.integers(3, size=50)
    found = measures(said, said.argmax(axis=1), truth)
    assert found["log_loss"] == pytest.approx(log_loss(truth, said))
    assert found["bands"].sum(axis=1) == pytest.approx(
        [50, said.max(axis=1).sum(), 50 * (1 - found["error"])]
    )


def test_the_vote_is_the_five_lines_that_a_user_would_write():
    problem, _ = TablesRepetition(load_dataset("glass"), "skewed", 0, seed=0).problem()
    expected = pd.DataFrame(0.0, problem.queries.index, problem.classes)
    for table in problem.tables.values():
        trees = ExtraTreesClassifier(random_state=problem.seed)
        trees.fit(table.drop(columns="class"), table["class"])
        expected[trees.classes_] += len(table) * trees.predict_proba(problem.queries)
    said = problem.answer(Method(VOTE, TABLE_RIVALS[VOTE])).probabilities
    sharpened = expected.to_numpy() ** 1.75
    assert said == pytest.approx(sharpened / sharpened.sum(axis=1, keepdims=True))


def test_the_few_labels_study_fits_the_estimator_itself():
    problem, _ = LabelsRepetition(load_dataset("glass"), "missing", 0.3, 0, 0, 0.1).problem()
    X, new = problem.tables["glass"].copy(), problem.queries
    y = X.pop("class")
    model = CredalFusion(random_state=problem.seed).fit(X, y, X_unlabelled=new)
    said = problem.answer(Method(FUSED, CLASSIFIERS[FUSED], is_classifier=True)).probabilities
    assert said == pytest.approx(model.predict_proba(new))


def random_result(n_datasets):
    levels = {"dataset": range(n_datasets), "layout": ["paper", "apart", "skewed"]}
    levels |= {"method": ["ours", "$50% & _"], "draw": range(4)}
    scores = pd.MultiIndex.from_product(levels.values(), names=levels).to_frame(index=False)
    return Result(scores.assign(error=RNG.random(len(scores)), log_loss=1.0), "ours", 0.3)


def test_data_sets_are_the_cases():
    result = random_result(8)
    means = result.scores.query("layout != 'paper'").pivot_table("error", "dataset", "method")
    ours, other, row = means.pop("ours"), means.squeeze(), result.differences().iloc[0]
    assert (row["layout"], row["wins"]) == ("independent", (ours < other).sum())
    interval = stats.ttest_rel(ours, other).confidence_interval()
    assert (row["low"], row["high"]) == pytest.approx(tuple(interval))
    assert result.tests()["p"][1] == pytest.approx(stats.wilcoxon(ours, other).pvalue)


def test_the_repetitions_of_one_data_set_get_the_corrected_test():
    result = random_result(1)
    lead = result.cases().diff(axis=1).iloc[:, 1]
    t = lead.mean() / np.sqrt(lead.var() * (1 / 4 + 3 / 7))
    assert result.tests()["p"].item() == pytest.approx(2 * stats.t.sf(abs(t), 3))


def test_a_result_shows_and_saves_itself_and_leaves_matplotlib_alone(workspace):
    before, result, figure = dict(mpl.rcParams), random_result(3), Figure()
    for plot, ax in zip((result.plot_boxes, result.plot_ranks), figure.subplots(2), strict=True):
        assert plot(ax=ax) is figure
        assert ax.lines
    result.save("out")
    assert {path.stem for path in workspace.glob("out/*")} == {
        "scores",
        "summary",
        "tests",
        "boxes",
        "ranks",
    }
    assert len(pd.read_csv("out/scores.csv")) == len(result.scores)
    assert r"\$50\% \& \_" in result.to_latex()
    assert "$50% &amp; _" in result._repr_html_()
    assert dict(mpl.rcParams) == before


def test_a_long_run_shows_its_progress_and_a_short_one_does_not(capsys, monkeypatch):
    on_clinic(["sum"], repeats=1)
    assert not capsys.readouterr().err
    monkeypatch.setattr("evifuse.tasks.progress._QUIET_SECONDS", 0)
    on_clinic(["vote"])
    assert capsys.readouterr().err.startswith("fits: 1/3")
