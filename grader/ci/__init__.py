"""Results for continuous integration: JUnit XML, GitHub Actions and the pytest plugin."""
