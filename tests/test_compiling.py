from evifuse.compiling import kernel


def test_a_kernel_runs_where_its_code_cannot_be_kept():
    namespace = {}
    exec("def double(x):\n    return 2 * x", namespace)  # it has no file to keep code beside
    assert kernel()(namespace["double"])(4) == 8
