"""Makes a student's own Hypothesis tests quick and repeatable."""


def seed_hypothesis() -> None:
    """Must run before their tests are defined, since `@given` keeps the settings it finds."""
    from hypothesis import HealthCheck, Phase, settings

    settings.register_profile(
        "bughunt",
        settings.get_profile("default"),
        derandomize=True,
        database=None,
        deadline=None,
        report_multiple_bugs=False,
        phases=[Phase.explicit, Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    settings.load_profile("bughunt")
