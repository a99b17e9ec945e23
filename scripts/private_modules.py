"""An import-linter contract: a module named ``_name`` is for its own package alone."""

from grimp import ImportGraph
from importlinter import Contract, ContractCheck, output


class PrivateModules(Contract):
    def check(self, graph: ImportGraph, verbose: bool) -> ContractCheck:
        strangers = []
        for module in sorted(graph.modules):
            package, _, name = module.rpartition(".")
            if name.startswith("_") and not name.endswith("__"):
                strangers += [
                    f"{importer} -> {module}"
                    for importer in sorted(graph.find_modules_that_directly_import(module))
                    if not f"{importer}.".startswith(f"{package}.")
                ]
        return ContractCheck(kept=not strangers, metadata={"imports": strangers})

    def render_broken_contract(self, check: ContractCheck) -> None:
        for line in check.metadata["imports"]:
            output.print_error(line)
