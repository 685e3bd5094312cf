"""Files written for the original qhasm and its preprocessors."""
