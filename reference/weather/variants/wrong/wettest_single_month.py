# fails: wettest
wettest = readings.loc[readings["rain"].idxmax(), "town"]
