"""The coordinator's steps of an exchange, from files to a file."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence

import numpy as np

from evifuse.errors import InputError, listing
from evifuse.federated._audit import audit
from evifuse.federated._classifier import FederatedClassifier
from evifuse.federated._features import Features
from evifuse.federated._masks import Masked, masked_shapes, unmasked
from evifuse.federated._moments import gaussians, moment_shapes
from evifuse.federated._records import Sums
from evifuse.federated._ridges import JointModel, gram_shapes
from evifuse.federated.files import Agreement, Description, MaskedSums, Model, Plan, Site
from evifuse.tabular import fold


def first_plan(
    descriptions: Sequence[Description], accept: Collection[str] = ()
) -> tuple[Plan, list[str]]:
    """The plan for round 2, and which site has which columns and classes."""
    keys = Counter(one.public_key for one in descriptions)
    names = Counter(one.table.name for one in descriptions)
    for one in descriptions:
        if keys[one.public_key] > 1:  # a key file belongs to one name
            raise InputError(f"the description of {one.table.name!r} is given twice")
        if names[one.table.name] > 1:
            raise InputError(f"two sites are called {one.table.name!r}; describe one with --name")
    if len(descriptions) < 2:
        raise InputError("an exchange needs two sites or more, or nothing would mask the sums")
    target, tables = descriptions[0].target, [one.table for one in descriptions]
    targets = {fold(one.target) for one in descriptions}
    for table in tables:
        if clash := [column.name for column in table.columns if fold(column.name) in targets]:
            raise InputError(f"{table.name!r} has the attribute {clash[0]!r}, another site's class")
    accepted = [*accept, *(name for one in descriptions for name in one.conventions.naming)]
    encoding, alignment = audit(tables, target, accepted)
    sites = [
        Site(
            name=one.table.name,
            public_key=one.public_key,
            description=one.digest,
            conventions=one.conventions,
        )
        for one in descriptions
    ]
    agreement = Agreement(sites=sites, target=target, accepted=accepted)
    return Plan(agreement=agreement, encoding=encoding), alignment


def second_plan(answers: Iterable[MaskedSums], plan: Plan) -> Plan:
    """The plan for round 3, from the answers to that for round 2."""
    if plan.features is not None:
        raise InputError("this is the plan for round 3, whose sums go to `evifuse federate fit`")
    found = gaussians(_totals(answers, plan, moment_shapes(plan.encoding)), plan.encoding)
    features = Features.drawn(found, plan.encoding, FederatedClassifier().random_state)
    return plan.model_copy(update={"features": features})


def fit(answers: Iterable[MaskedSums], plan: Plan) -> Model:
    if plan.features is None:
        raise InputError("this is the plan for round 2, whose sums go to `evifuse federate plan`")
    totals = _totals(answers, plan, gram_shapes(plan.features))
    joint = JointModel.fitted(totals, plan.encoding, plan.features)
    return Model(agreement=plan.agreement, joint=joint)


def _totals(answers: Iterable[MaskedSums], plan: Plan, shapes: dict[str, tuple[int, ...]]) -> Sums:
    """One file is held at a time."""
    digest, waiting = plan.digest, {site.public_key: site.name for site in plan.agreement.sites}
    expected = {name: (shape, np.dtype(np.uint64)) for name, shape in masked_shapes(shapes).items()}

    def checked() -> Iterator[Masked]:
        for one in answers:
            sums = f"the sums of {one.name!r}"
            if one.round != plan.round:
                raise InputError(f"{sums} are for round {one.round}, and the plan for {plan.round}")
            if one.plan != digest:
                raise InputError(f"{sums} answer another plan")
            if waiting.pop(one.public_key, None) is None:
                raise InputError(f"{sums} are given twice")
            if {name: (own.shape, own.dtype) for name, own in one.arrays.items()} != expected:
                raise InputError(f"{sums} are damaged: they are not what the plan asks for")
            yield one.arrays
        if waiting:
            raise InputError(
                f"the sums of {listing(waiting.values(), len(waiting))} are missing, "
                "and the masks cancel only with those of every site"
            )

    return unmasked(checked())
