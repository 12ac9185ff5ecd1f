"""Works out every case and its expected outcome, once per assignment."""
