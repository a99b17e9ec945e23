"""The default prediction leaves the slow libraries that it does not use unloaded."""


def test_predict_imports_only_what_it_uses(run_module, workspace):
    (workspace / "table.csv").write_text("x,y\n1.5,a\n2.5,a\n8.5,b\n9.5,b\n")
    (workspace / "query.csv").write_text("x\n2.0\n")
    arguments = ["evifuse", "predict", "query.csv", "--tables", "table.csv", "--target", "y"]
    imported = run_module(*arguments, PYTHONPROFILEIMPORTTIME="1").stderr.split()
    unused = {"bs4", "matplotlib", "sklearn.cluster", "sklearn.compose", "sklearn.mixture"}
    assert "sklearn.base" in imported
    assert not unused.intersection(imported)
