def rain_by_town(readings):
    totals = {}
    for town, rain in zip(readings["town"], readings["rain"]):
        totals[town] = totals.get(town, 0) + rain
    return pd.DataFrame(sorted(totals.items()), columns=["town", "rain"])
