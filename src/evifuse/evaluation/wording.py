"""What tables and figures call the built-in methods, and their colours."""

from evifuse.report import wording as w

CONDITIONS = {
    "none": "clean",
    "missing": "missing cells",
    "attribute_noise": "noisy cells",
    "label_noise": "noisy labels",
}
words = w.PLAIN | w.Vocabulary(
    headings={"n_tables": "tables", "corruption": "condition", "level": "share damaged"},
    names={
        "default": "our default",
        "product": "product rule",
        "federated": "federated model",
        "credal": "CredalFusion",
        "sum": "sum rule",
        "borda": "Borda count",
        "vote": "majority vote",
        "templates": "decision templates",
        "evidence": "theory of evidence",
        **CONDITIONS,
    },
    kinds=("corruption",),
    colours={
        "network": w.VERMILION,
        "sum": w.BLUE,
        "borda": w.SKY,
        "vote": w.GREEN,
        "templates": w.ORANGE,
        "evidence": w.PINK,
        "default": w.INDIGO,
        "credal": w.WINE,
        "federated": "#AA4499",
        "pooled extra trees": w.OLIVE,
        "extra trees": w.OLIVE,
        "vote of extra trees": w.TEAL,
        "pooled logistic regression": "#CC6677",
        "CredalFusion()": w.INDIGO,
        "random forest": w.TEAL,
        "boosting": "#CC6677",
        "tuned SVM": w.WINE,
        "self-trained extra trees": "#AA7744",
        "label spreading": w.SAND,
    },
)
